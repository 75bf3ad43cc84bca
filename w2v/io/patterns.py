"""Patterns that the shell did not expand: they were quoted, or came from Python."""

import glob
import os

from w2v.errors import InputError
from w2v.io.inputs import PathLike, split_member


def matching_files(path: PathLike) -> list[PathLike]:
    """What a pattern matches, sorted; ** stands for any folders. A file with * or [ in its own name wins."""
    text = os.fspath(path)
    if glob.escape(text) == text or os.path.lexists(split_member(path)[0]):
        return [path]
    found = set(glob.glob(text, recursive=True))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    if "**" in text:  # it has looked into the folders that it lists
        found = {file for file in found if not os.path.isdir(file)}  # noqa: PTH112
    if not found:
        raise InputError(f"no file matches {text}")
    return [*sorted(found)]

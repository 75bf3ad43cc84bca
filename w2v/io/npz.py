"""The container of checkpoints and maps: NumPy's .npz, uncompressed and without pickles."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, NDArray

from w2v.errors import InputError
from w2v.io.archives import ZIP_ERRORS
from w2v.io.inputs import PathLike, reading
from w2v.io.outputs import open_output


def save_archive(path: PathLike, parts: Mapping[str, ArrayLike]) -> None:
    with open_output(path, compress=False) as stream:
        np.savez(stream, allow_pickle=False, **parts)


class Archive:
    """Reads parts on request. Unlike `np.load`, it allocates only what the file really holds."""

    def __init__(self, path: PathLike, first_part: str, kind: str) -> None:
        self.name = os.fspath(path)
        with reading(self.name, *ZIP_ERRORS), Path(path).open("rb") as file:
            if file.read(2) != b"PK" or f"{first_part}.npy" not in zipfile.ZipFile(file).namelist():
                raise InputError(f"{path} is not {kind}")

    def __getitem__(self, name: str) -> NDArray[Any]:
        # zipfile raises KeyError for a missing part, and RuntimeError for one that claims to be encrypted.
        with reading(self.name, KeyError, RuntimeError, *ZIP_ERRORS), zipfile.ZipFile(self.name) as archive:
            entry = archive.getinfo(f"{name}.npy")
            if (
                entry.compress_type != zipfile.ZIP_STORED
                or entry.compress_size > Path(self.name).stat().st_size
            ):
                raise ValueError(f"its part {name} has an impossible size")
            stream = io.BytesIO(content := archive.read(entry))
            shape, by_columns, dtype = npy_header(stream)
            return np.frombuffer(content, dtype, offset=stream.tell()).reshape(
                shape, order="F" if by_columns else "C"
            )


def npy_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """The shape, whether it is stored by columns, and the type. Raises ValueError if it is damaged."""
    read = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    try:
        return read(stream)
    except (
        SyntaxError,
        TokenError,
        TypeError,
        IndexError,
        RecursionError,
    ) as error:  # it is a Python literal
        raise ValueError(f"its header is unreadable: {error}") from error

"""The file of a model that reads new text: its settings, vocabulary and arrays.

docs/model-files.md gives the layout.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.options import CorpusOptions
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError, SettingError, option
from w2v.io.inputs import PathLike, reading
from w2v.io.npz import Archive, save_archive
from w2v.settings import Declared, build, recorded_names
from w2v.version import __version__
from w2v.words import Words, line_spans

VERSION = 1
ZIP_NAME_OFFSET = 30  # where a zip gives the name of its first part
LARGEST_VALUE = 1e15  # far above any trained value, and a sum of its squares still fits a float32

Settings = TypeVar("Settings", bound=Declared)


def save_model_file(
    path: PathLike,
    first_part: str,
    kind: str,
    settings: CorpusOptions,
    vocabulary: Vocabulary,
    arrays: Mapping[str, NDArray[Any]],
) -> None:
    """`first_part` is named for a family of models, and `kind` is one of them. Word 0 of the vocabulary is
    the line end, which is not saved."""
    # The number of threads is the machine's, and would keep equal models from having equal bytes.
    recorded = {name: getattr(settings, name) for name in recorded_names(type(settings)) if name != "threads"}
    header = {"version": VERSION, "release": __version__, "model": kind, "settings": recorded}
    parts: dict[str, NDArray[Any]] = {
        first_part: np.frombuffer(json.dumps(header).encode(), np.uint8),
        "words": np.frombuffer(vocabulary.words.joined(1), np.uint8),
        "counts": vocabulary.counts[1:],
    }
    save_archive(path, {**parts, **arrays})


def is_model_file(path: PathLike, first_part: str) -> bool:
    """By its first bytes. A pipe is left unread, and is never one."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            start = file.read(ZIP_NAME_OFFSET + len(first_part))
    except OSError:  # whoever reads it as vectors reports that
        return False
    return start.startswith(b"PK") and start[ZIP_NAME_OFFSET:] == first_part.encode()


class ModelFile:
    """A saved model. Whatever it hands out has been checked."""

    def __init__(self, path: PathLike, first_part: str, family: str) -> None:
        self._archive = Archive(path, first_part, f"{family}; {option('save_model')} writes one")
        self.name = self._archive.name
        text = self._archive[first_part].tobytes()
        with reading(self.name, KeyError, ValueError, TypeError, RecursionError):
            header = json.loads(text)
            if (version := header["version"]) != VERSION:
                raise InputError(f"{path} is a model of version {version!r:.20}; upgrade w2v to read it")
            self.kind = str(header["model"])
            self._settings: dict[str, Any] = dict(header["settings"])
        self.vocabulary = self._vocabulary()

    def settings(self, cls: type[Settings]) -> Settings:
        """Those of the training run."""
        try:
            return build(cls, self._settings)
        except SettingError as error:
            raise self.damaged(str(error)) from error

    def array(self, name: str, shape: tuple[int, ...], dtype: type = np.float32) -> NDArray[Any]:
        """Read-only, and finite."""
        values = self._archive[name]
        if values.shape != shape or values.dtype != dtype:
            raise self.damaged(f"its part {name} has the wrong shape")
        if not -LARGEST_VALUE < values.min(initial=0) <= values.max(initial=0) < LARGEST_VALUE:
            raise self.damaged(f"its part {name} holds an impossible number")
        return np.ascontiguousarray(values)

    def damaged(self, reason: str) -> InputError:
        return InputError(f"{self.name} is damaged: {reason}")

    def _vocabulary(self) -> Vocabulary:
        text, words = self._archive["words"].tobytes(), Words(["\n"])
        if not text or b"\n\n" in b"\n" + text or not words.add_spans(text, line_spans(text)).all():
            raise self.damaged("a word is empty or repeated")
        counts = self.array("counts", (len(words) - 1,), np.int64)
        if not len(counts) or counts.min() < 1 or counts.max() >= 2**61 // len(counts):
            raise self.damaged("it holds an impossible count")
        return Vocabulary(words, np.append(0, counts))

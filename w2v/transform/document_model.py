"""Models that infer a vector for a new document, and their one file. docs/documents.md gives its layout."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats
from w2v.corpus.options import PREPROCESSING, CorpusOptions
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError, SettingError, option
from w2v.io.inputs import PathLike, reading
from w2v.io.npz import Archive, save_archive
from w2v.settings import Declared, build, recorded_names
from w2v.transform.bags import Bags
from w2v.version import __version__
from w2v.words import Words, line_spans

VERSION = 1
HEADER = "w2v_document_model"  # the name of the first part, which a zip also gives in its first bytes
ZIP_NAME_OFFSET = 30
LARGEST_VALUE = 1e15  # far above any trained value, and a sum of its squares still fits a float32

Settings = TypeVar("Settings", bound=Declared)


def save_document_model(
    path: PathLike,
    kind: str,
    settings: CorpusOptions,
    vocabulary: Vocabulary,
    arrays: Mapping[str, NDArray[Any]],
) -> None:
    """`kind` is the model's package. `vocabulary` is the prepared corpus's, whose word 0 is the line end."""
    # The number of threads is the machine's, and would keep equal models from having equal bytes.
    recorded = {name: getattr(settings, name) for name in recorded_names(type(settings)) if name != "threads"}
    header = {"version": VERSION, "release": __version__, "model": kind, "settings": recorded}
    parts: dict[str, NDArray[Any]] = {
        HEADER: np.frombuffer(json.dumps(header).encode(), np.uint8),
        "words": np.frombuffer(vocabulary.words.joined(1), np.uint8),
        "counts": vocabulary.counts[1:],
    }
    save_archive(path, {**parts, **arrays})


def is_document_model(path: PathLike) -> bool:
    """By its first bytes. A pipe is left unread, and is never one."""
    try:
        if not Path(path).is_file():
            return False
        with Path(path).open("rb") as file:
            start = file.read(ZIP_NAME_OFFSET + len(HEADER))
    except OSError:  # whoever reads it as vectors reports that
        return False
    return start.startswith(b"PK") and start[ZIP_NAME_OFFSET:] == HEADER.encode()


class ModelFile:
    """A saved model. Whatever it hands out has been checked."""

    def __init__(self, path: PathLike) -> None:
        self._archive = Archive(path, HEADER, f"a model of documents; {option('save_model')} writes one")
        self.name = self._archive.name
        text = self._archive[HEADER].tobytes()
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


class DocumentModel(ABC):
    """What `w2v.load_document_model` gives, for `w2v.embed` and `w2v.embed_corpus`.

    A model's package has a subclass `Inference` in its `inference.py`, which is made from a `ModelFile`.
    """

    def __init__(self, file: ModelFile, settings: CorpusOptions, size: int) -> None:
        self.kind, self.name, self.size = file.kind, file.name, size
        self.vocabulary = file.vocabulary
        self._preprocessing = {name: getattr(settings, name) for name in PREPROCESSING}

    @abstractmethod
    def infer(self, bags: Bags) -> Floats:
        """A finite row of `size` for each bag, whose numbers are places in `vocabulary`, from 1.

        A row depends on its bag alone, and an empty bag gives zeros. Several threads call this at once.
        """

    def reading_options(self, given: CorpusOptions) -> CorpusOptions:
        """New text is split into words as the training text was."""
        for name, trained in self._preprocessing.items():
            if getattr(given, name) and getattr(given, name) != trained:
                raise SettingError(f"{self.name} reads text as it was trained to; leave out {option(name)}")
        return replace(given, **self._preprocessing)

    def __repr__(self) -> str:
        return f"<DocumentModel: {self.kind} of size {self.size}, with {len(self.vocabulary) - 1:,} words>"

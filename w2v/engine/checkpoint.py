"""The checkpoint file: a NumPy .npz archive without pickles. docs/model-files.md gives its layout."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Mask
from w2v.corpus.prepare import Prepared
from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.matrices import Matrix
from w2v.engine.schedule import Position
from w2v.errors import InputError, option
from w2v.events import EpochEnded
from w2v.io.inputs import PathLike, reading
from w2v.io.npz import Archive, Part, save_archive
from w2v.io.outputs import at_once
from w2v.settings import Declared, declarations, recorded_names
from w2v.version import __version__
from w2v.words import END_OF_LINE, Words, line_spans

VERSION = 2
DAMAGE = KeyError, ValueError, TypeError, IndexError, RecursionError  # what parsing a damaged state can raise


@dataclass(frozen=True)
class RunState:
    """What a model gives the engine to save. Training changes the arrays in place."""

    model: str
    settings: Declared
    corpus: dict[str, int]  # from `corpus_mark`
    vocabulary: Vocabulary
    rare: Vocabulary  # the words that were counted and not kept
    arrays: Mapping[str, Part]

    def save(self, path: PathLike, position: Position) -> None:
        state = {
            "w2v_checkpoint": VERSION,
            "release": __version__,
            "model": self.model,
            "settings": recorded(self.settings),
            "corpus": self.corpus,
            "position": asdict(position),
        }
        parts: dict[str, NDArray[Any]] = {
            "state": np.frombuffer(json.dumps(state).encode(), np.uint8),
            "words": np.frombuffer(self.vocabulary.words.joined(), np.uint8),
            "counts": self.vocabulary.counts,
            "rare_words": np.frombuffer(self.rare.words.joined(), np.uint8),
            "rare_counts": self.rare.counts,
        }
        with at_once():
            save_archive(path, {**parts, **self.arrays})


def is_finished(position: Position, epochs: int) -> bool:
    """All the epochs have run, or the last one's report says that it ended the run early."""
    return position.epoch > epochs or any(ended.fraction == 1 for ended in position.history[-1:])


def corpus_mark(corpus: Prepared, starting_rows: int) -> dict[str, int]:
    """Tells one run's input from another's. `starting_rows` is a checksum of any given rows."""
    return {"tokens": corpus.summary.tokens, "crc32": corpus.ids.checksum(), "origin": starting_rows}


def recorded(settings: Declared) -> dict[str, Any]:
    """The settings that shape the result, as JSON. Of a file or a word list, only whether there is one."""
    record, declared = {}, declarations(type(settings))
    for name in recorded_names(type(settings)):
        value = getattr(settings, name)
        record[name] = (
            bool(value) if declared[name].kind is os.PathLike or declared[name].container else value
        )
    if not record.get("deterministic"):
        record["threads"] = None
    return record


class Checkpoint:
    """A saved run. Its large parts are read on request."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        self._file = Archive(path, "state", f"a checkpoint; {option('checkpoint')} writes one")
        with reading(self._file.name, *DAMAGE):
            state = json.loads(self._file["state"].tobytes())
            self.version: int = state["w2v_checkpoint"]
            if self.version not in (1, VERSION):
                raise InputError(f"{path} is a checkpoint of version {self.version}; upgrade w2v to read it")
            if self.version == 1:
                state = _from_version_1(state)
            self.model, self.release = str(state["model"]), str(state["release"])
            self.settings: dict[str, Any] = dict(state["settings"])
            self.corpus: dict[str, int] = {key: state["corpus"][key] for key in ("tokens", "crc32", "origin")}
            history = tuple(EpochEnded(**record) for record in state["position"]["history"])
            self.position = Position(**state["position"] | {"history": history})
            self.is_finished = is_finished(self.position, self.settings["epochs"])
            self._check_numbers()
        self.vocabulary = self._vocabulary("words", "counts")

    def rare_words(self) -> Vocabulary:
        if self.version == 1:
            return Vocabulary(Words([END_OF_LINE]), np.zeros(1, np.int64))
        return self._vocabulary("rare_words", "rare_counts")

    def matrix(self, name: str, shape: tuple[int, ...]) -> Floats:
        return self._part(name, shape, np.float32)

    def restore(self, name: str, matrix: Matrix) -> None:
        """Fills `matrix` without holding a second copy of it."""
        for rows, values in self._file.blocks(name, matrix.shape, np.float32):
            matrix[rows] = values

    def word_flags(self, name: str) -> Mask:
        """A flag for each word. Version 1 had none, so there they are all off."""
        if self.version == 1:
            return np.zeros(len(self.vocabulary), np.bool_)
        return self._part(name, (len(self.vocabulary),), np.bool_)

    def check_model(self, model: str) -> None:
        if self.model != model:
            raise InputError(f"{self.path} is a checkpoint of {self.model}, not of {model}")

    def check_settings(self, settings: Declared) -> None:
        """A setting that the file does not name had its default."""
        saved = recorded(type(settings)()) | self.settings
        for name, value in recorded(settings).items():
            if saved[name] != value and not (name == "threads" and None in (saved[name], value)):
                raise InputError(
                    f"{self.path} was made with {option(name)} set to {saved[name]}, not {value}; "
                    "resume with the same settings, or start anew under another name"
                )

    def check_corpus(self, corpus: dict[str, int], vocabulary: Vocabulary, name: str) -> None:
        same_words = vocabulary.words.joined() == self.vocabulary.words.joined()
        same_text = all(corpus[key] == self.corpus[key] for key in ("tokens", "crc32"))
        if not same_text or not same_words or (vocabulary.counts != self.vocabulary.counts).any():
            raise InputError(
                f"{name} or its vocabulary has changed since {self.path} was made: "
                f"{corpus['tokens']:,} tokens now and {self.corpus['tokens']:,} then. "
                f"To train on new text, use {option('continue_from')}"
            )
        if corpus["origin"] != self.corpus["origin"]:
            raise InputError(
                f"{option('init_vectors')} or {option('continue_from')} has changed "
                f"since {self.path} was made"
            )

    def _part(self, name: str, shape: tuple[int, ...], dtype: type) -> NDArray[Any]:
        values = self._file[name]
        if values.shape != shape or values.dtype != dtype:
            raise InputError(f"{self.path} is damaged: its part {name} has the wrong shape")
        return values

    def _vocabulary(self, words_part: str, counts_part: str) -> Vocabulary:
        text, words = self._file[words_part].tobytes(), Words()
        if b"\n\n" in b"\n" + text or not words.add_spans(text, line_spans(text)).all():
            raise InputError(f"{self.path} is damaged: a word is empty or repeated")
        counts = self._part(counts_part, (len(words),), np.int64).copy()
        if words[:1] != [END_OF_LINE] or not 0 <= counts.min() <= counts.max() < 2**61 // len(counts):
            raise InputError(f"{self.path} is damaged: it holds an impossible count")
        return Vocabulary(words, counts)

    def _check_numbers(self) -> None:
        position = self.position
        whole = position.epoch, position.chunk, position.predictions, *self.corpus.values()
        losses = position.loss, *(epoch.loss for epoch in position.history)
        if not (
            all(isinstance(number, int) and number >= 0 for number in whole)
            and all(map(math.isfinite, losses))
            and position.epoch == 1 + len(position.history)
        ):
            raise ValueError("it holds an impossible number")


def _from_version_1(state: dict[str, Any]) -> dict[str, Any]:
    if state["settings"][
        "deterministic"
    ]:  # its chunks could be shorter than today's, so the epoch starts again
        state["position"] |= {"chunk": 0, "loss": 0, "predictions": 0}
    return state | {"model": "word2vec", "release": "0.1.0"}

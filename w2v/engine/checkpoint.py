"""The checkpoint file: a NumPy .npz archive without pickles. docs/checkpoints.md gives its layout."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.matrices import Matrix
from w2v.engine.schedule import Position
from w2v.errors import InputError
from w2v.events import EpochEnded
from w2v.io.inputs import PathLike, reading
from w2v.io.npz import Archive, save_archive
from w2v.models.word2vec.settings import Settings
from w2v.words import END_OF_LINE, Words, line_spans

VERSION = 1


def recorded_settings(settings: Settings) -> dict[str, Any]:
    """Those that shape the result, as JSON values. Of a file, only whether one was given."""
    record = {field.name: getattr(settings, field.name) for field in fields(settings)}
    record |= {
        name: bool(record[name]) for name in ("read_vocab", "init_vectors", "continue_from", "keep_words")
    }
    record |= {"alpha": settings.first_alpha, "threads": settings.threads if settings.deterministic else None}
    del record["temp_dir"]
    return {name: value.item() if isinstance(value, np.generic) else value for name, value in record.items()}


def save_checkpoint(
    path: PathLike,
    settings: Settings,
    vocabulary: Vocabulary,
    corpus: dict[str, int],
    position: Position,
    matrices: Mapping[str, Matrix],
) -> None:
    state = {"w2v_checkpoint": VERSION, "settings": recorded_settings(settings), "corpus": corpus}
    text = json.dumps(state | {"position": asdict(position)}).encode()
    parts = {
        "state": np.frombuffer(text, np.uint8),
        "words": np.frombuffer(vocabulary.words.joined(), np.uint8),
    }
    save_archive(path, {"counts": vocabulary.counts, **parts, **matrices})


class Checkpoint:
    """A saved run. Its matrices are read on request."""

    def __init__(self, path: PathLike) -> None:
        self.path, self._file = path, Archive(path, "state", "a checkpoint; --checkpoint writes one")
        with reading(self._file.name):
            file = self._file
            state = json.loads(file["state"].tobytes())
            if state["w2v_checkpoint"] != VERSION:
                raise InputError(
                    f"{path} is a checkpoint of version {state['w2v_checkpoint']}; upgrade w2v to read it"
                )
            # A setting that the file does not name has its default.
            self.settings: dict[str, Any] = recorded_settings(Settings()) | dict(state["settings"])
            self.corpus: dict[str, int] = {key: state["corpus"][key] for key in ("tokens", "crc32", "origin")}
            history = tuple(EpochEnded(**record) for record in state["position"]["history"])
            self.position = Position(**state["position"] | {"history": history})
            self.is_finished: bool = self.position.epoch > self.settings["epochs"]
            text, words = file["words"].tobytes(), Words()
            if b"\n\n" in b"\n" + text or not words.add_spans(text, line_spans(text)).all():
                raise ValueError("a word is empty or repeated")
            self.vocabulary = Vocabulary(words, file["counts"].astype(np.int64).reshape(len(words)))
            self._check_values()

    def matrix(self, name: str, shape: tuple[int, ...]) -> Matrix:
        values = self._file[name]
        if values.shape != shape or values.dtype != np.float32:
            raise InputError(f"{self.path} is damaged: its part {name} has the wrong shape")
        return values

    def check_settings(self, settings: Settings) -> None:
        for name, value in recorded_settings(settings).items():
            if (saved := self.settings.get(name)) != value and not (
                name == "threads" and None in (saved, value)
            ):
                raise InputError(
                    f"{self.path} was made with {name.replace('_', '-')} {saved}, not {value}; "
                    "resume with the same settings, or start anew under another name"
                )

    def check_corpus(self, corpus: dict[str, int], vocabulary: Vocabulary, name: str) -> None:
        same_words = vocabulary.words.joined() == self.vocabulary.words.joined()
        same_text = all(corpus[key] == self.corpus[key] for key in ("tokens", "crc32"))
        if not same_text or not same_words or (vocabulary.counts != self.vocabulary.counts).any():
            raise InputError(
                f"{name} or its vocabulary has changed since {self.path} was made: "
                f"{corpus['tokens']:,} tokens now and {self.corpus['tokens']:,} then. "
                "To train on new text, use --continue-from"
            )
        if corpus["origin"] != self.corpus["origin"]:
            raise InputError(f"--init-vectors or --continue-from has changed since {self.path} was made")

    def _check_values(self) -> None:
        position, counts = self.position, self.vocabulary.counts
        whole = position.epoch, position.chunk, position.predictions, *self.corpus.values()
        losses = position.loss, *(epoch.loss for epoch in position.history)
        if not (
            all(isinstance(number, int) and number >= 0 for number in whole)
            and all(map(math.isfinite, losses))
            and position.epoch == 1 + len(position.history)
            and self.vocabulary.words[:1] == [END_OF_LINE]
            and 0 <= counts.min() <= counts.max() < 2**62 // len(counts)
        ):
            raise ValueError("it holds an impossible number")

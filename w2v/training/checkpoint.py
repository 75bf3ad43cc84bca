"""The checkpoint file: a NumPy .npz archive without pickles. docs/checkpoints.md gives its layout."""

import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError
from w2v.events import EpochEnded
from w2v.inputs import PathLike, reading
from w2v.outputs import open_output
from w2v.training.memory import Matrix
from w2v.training.schedule import Position
from w2v.training.settings import Settings
from w2v.words import Words, line_spans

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
    with open_output(path, compress=False) as stream:
        np.savez(stream, allow_pickle=False, counts=vocabulary.counts, **parts, **matrices)


class Checkpoint:
    """A saved run. Its matrices are read on request."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        with self._open() as file:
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

    def matrix(self, name: str, shape: tuple[int, ...]) -> Matrix:
        with self._open() as file:
            values: NDArray[np.float32] = file[name]
            if values.shape != shape or values.dtype != np.float32:
                raise ValueError(f"its part {name} has the wrong shape")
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

    @contextmanager
    def _open(self) -> Iterator[Any]:
        with reading(os.fspath(self.path)), Path(self.path).open("rb") as stream:
            if stream.read(2) != b"PK" or "state.npy" not in zipfile.ZipFile(stream).namelist():
                raise InputError(f"{self.path} is not a checkpoint; --checkpoint writes one")
            stream.seek(0)
            with np.load(stream, allow_pickle=False) as file:
                yield file

"""When a run saves its state, and how it takes it up again."""

import time
import warnings
from pathlib import Path

from w2v.corpus.prepare import Prepared
from w2v.engine.checkpoint import Checkpoint, save_checkpoint
from w2v.engine.executors import Deterministic, Hogwild
from w2v.engine.replica import Replica
from w2v.engine.schedule import Position
from w2v.errors import InputError, OutputError, W2VWarning
from w2v.io.inputs import PathLike
from w2v.io.signals import HeldSignals
from w2v.models.word2vec.model import Model


def open_for_resuming(path: PathLike | None, resume: bool) -> Checkpoint | None:
    """The run to carry on, if there is one. It also keeps a forgotten --resume from destroying one."""
    if path is None:
        return None
    if not Path(path).exists():
        if resume:
            warnings.warn(f"there is no checkpoint {path} yet; starting afresh", W2VWarning, stacklevel=3)
        return None
    if resume:
        return Checkpoint(path)
    try:
        is_unfinished = not Checkpoint(path).is_finished
    except InputError:
        return None  # like any other output, it is replaced
    if is_unfinished:
        raise OutputError(f"{path} holds an unfinished run; add --resume, or delete it")
    return None


class Saver:
    def __init__(self, path: PathLike, seconds: float, model: Model, corpus: Prepared, crew: Hogwild) -> None:
        self.path, self.seconds, self.model = path, seconds, model
        self.corpus = input_mark(corpus, model)
        # Only a deterministic run needs its private rows back; otherwise new copies are as good.
        views = (
            [rows for worker in crew.workers for rows in worker.views]
            if isinstance(crew, Deterministic)
            else []
        )
        self.views: dict[str, Replica] = {f"private_{number}": rows for number, rows in enumerate(views)}
        self.due = time.monotonic() + seconds
        self.signals = HeldSignals()

    def restore_private_rows(self, saved: Checkpoint) -> None:
        for name, rows in self.views.items():
            rows.private_rows = saved.matrix(name, rows.private_rows.shape)

    def is_due(self) -> bool:
        return self.signals.caught is not None or time.monotonic() >= self.due

    def save(self, position: Position) -> None:
        matrices = self.model.matrices() | {name: rows.private_rows for name, rows in self.views.items()}
        save_checkpoint(
            self.path, self.model.settings, self.model.vocabulary, self.corpus, position, matrices
        )
        self.due = time.monotonic() + self.seconds
        self.signals.deliver()


def input_mark(corpus: Prepared, model: Model) -> dict[str, int]:
    return {"tokens": corpus.summary.tokens, "crc32": corpus.ids.checksum(), "origin": model.origin}

"""When a run saves its state, and how it takes it up again."""

import time
import warnings
from dataclasses import replace
from pathlib import Path

from w2v.engine.checkpoint import Checkpoint, RunState
from w2v.engine.executors import Executor
from w2v.engine.schedule import Position
from w2v.errors import InputError, OutputError, W2VWarning, option
from w2v.io.inputs import PathLike
from w2v.io.signals import HeldSignals
from w2v.version import __version__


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
        raise OutputError(f"{path} holds an unfinished run; add {option('resume', True)}, or delete it")
    return None


def with_private_rows(state: RunState, executor: Executor, resumed: Checkpoint | None) -> RunState:
    """Adds the executor's lasting copies of rows to `state`, and restores those of a resumed run.

    Another release may keep other rows private. Then new copies serve, and only the exact bytes are lost.
    """
    replicas = {f"private_{number}": replica for number, replica in enumerate(executor.lasting_replicas())}
    if resumed and resumed.release == __version__:
        for name, replica in replicas.items():
            replica.private_rows = resumed.matrix(name, replica.private_rows.shape)
    rows = {name: replica.private_rows for name, replica in replicas.items()}
    return replace(state, arrays={**state.arrays, **rows})


class Saver:
    """Saves `state` when the training loop is at rest, and tells it when to come to rest."""

    def __init__(self, path: PathLike, seconds: float, state: RunState) -> None:
        self.path, self.seconds, self.state = path, seconds, state
        self.due = time.monotonic() + seconds
        self.signals = HeldSignals()

    def is_due(self) -> bool:
        return self.signals.caught is not None or time.monotonic() >= self.due

    def save(self, position: Position) -> None:
        self.state.save(self.path, position)
        self.due = time.monotonic() + self.seconds
        self.signals.deliver()

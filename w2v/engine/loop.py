"""Takes an executor through the epochs, and watches the loss."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import asdict
from typing import NamedTuple, Protocol, runtime_checkable

from w2v.engine.checkpoint import is_finished
from w2v.engine.executors import Executor
from w2v.engine.saving import Saver
from w2v.engine.schedule import Position
from w2v.engine.worker import Worker
from w2v.errors import DivergedError, InputError, option
from w2v.events import EpochEnded, Progress, Training


class Totals(NamedTuple):
    """Of all the workers, since they were made."""

    tokens: int
    loss: float
    predictions: int
    peak_loss: float
    bytes_exchanged: int | None = None

    @classmethod
    def of(cls, workers: list[Worker]) -> "Totals":
        return cls(
            sum(worker.tokens for worker in workers),
            sum(worker.loss for worker in workers),
            sum(worker.predictions for worker in workers),
            max(worker.peak_loss for worker in workers),
        )


@runtime_checkable
class Distributed(Protocol):
    """An executor that also has workers in other processes."""

    def totals(self) -> Totals: ...


def run_epochs(
    executor: Executor,
    progress: Progress,
    *,
    start: Position | None = None,
    loss_limit: float = math.inf,
    evaluate: Callable[[], float | None] = lambda: None,
    review: Callable[[EpochEnded], EpochEnded] = lambda ended: ended,
    saver: Saver | None = None,
) -> Position:
    """Trains from `start` to the end of the executor's schedule.

    Runaway values can stay finite, and can even recover. So training stops as soon as the mean loss of an
    epoch, or of any short stretch, passes `loss_limit`.

    `review` may amend each epoch's report. It ends the run early by setting the `fraction` to 1.
    """
    schedule, position = executor.schedule, start or Position()
    if position.chunk >= schedule.chunk_count:
        raise InputError("the checkpoint is damaged: it is further on than the text is long")
    with saver.signals if saver else nullcontext():
        while not is_finished(position, schedule.epochs):
            position, latest = _run_stretch(executor, position, progress, loss_limit, saver)
            if position.chunk == schedule.chunk_count:
                _check_loss(latest.loss, loss_limit, position.epoch)
                ended = review(EpochEnded(**asdict(latest), accuracy=evaluate()))
                position = Position(position.epoch + 1, history=(*position.history, ended))
                progress(ended)
            if saver:
                saver.save(position)
    return position


def _run_stretch(
    executor: Executor, start: Position, progress: Progress, loss_limit: float, saver: Saver | None
) -> tuple[Position, Training]:
    """Until the epoch ends, or a checkpoint is due."""
    schedule, pause, before = executor.schedule, threading.Event(), _totals(executor)
    started, epoch = time.perf_counter(), schedule.epoch(start.epoch)
    with closing(executor.run(epoch, start.chunk, pause)) as steps:
        for chunk in steps:
            now = _totals(executor)
            _check_loss(now.peak_loss if math.isfinite(now.loss) else math.inf, loss_limit, start.epoch)
            loss = start.loss + (now.loss - before.loss)
            predictions = start.predictions + now.predictions - before.predictions
            latest = Training(
                epoch=start.epoch,
                fraction=(start.epoch - 1 + chunk / schedule.chunk_count) / schedule.epochs,
                alpha=float(epoch.alphas[max(chunk - 1, 0)]),
                loss=loss / max(predictions, 1),
                words_per_second=(now.tokens - before.tokens) / (time.perf_counter() - started),
                bytes_exchanged=now.bytes_exchanged,
            )
            progress(latest)
            if saver and saver.is_due():
                pause.set()
    return Position(start.epoch, chunk, loss, predictions, start.history), latest


def _totals(executor: Executor) -> Totals:
    return executor.totals() if isinstance(executor, Distributed) else Totals.of(executor.workers)


def _check_loss(loss: float, limit: float, epoch: int) -> None:
    if not loss < limit:
        symptom = f"the loss leapt to {loss:.3g}" if math.isfinite(loss) else "values are not finite"
        raise DivergedError(f"training diverged in epoch {epoch}: {symptom}; lower {option('alpha')}")

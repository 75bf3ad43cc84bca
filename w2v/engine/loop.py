"""Takes a crew through the epochs, and watches the loss."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict

from w2v.engine.executors import Hogwild
from w2v.engine.schedule import Position, Schedule
from w2v.errors import DivergedError
from w2v.events import EpochEnded, Progress, Training


def run_epochs(
    crew: Hogwild,
    schedule: Schedule,
    position: Position,
    progress: Progress,
    *,
    evaluate: Callable[[], float | None] = lambda: None,
    wants_rest: Callable[[], bool] = lambda: False,
    at_rest: Callable[[Position], None] = lambda position: None,
) -> Position:
    """Trains from `position` to the end. `at_rest` is called after each epoch, and after `wants_rest`."""
    while position.epoch <= schedule.epochs:
        position, latest = _run_stretch(crew, schedule, position, progress, wants_rest)
        if position.chunk == schedule.chunk_count:
            ended = EpochEnded(**asdict(latest), accuracy=evaluate())
            position = Position(position.epoch + 1, history=(*position.history, ended))
            progress(ended)
        at_rest(position)
    return position


def _run_stretch(
    crew: Hogwild, schedule: Schedule, start: Position, progress: Progress, wants_rest: Callable[[], bool]
) -> tuple[Position, Training]:
    def totals() -> tuple[float, ...]:
        counters = [(worker.tokens, worker.loss, worker.predictions) for worker in crew.workers]
        return time.perf_counter(), *map(sum, zip(*counters, strict=True))

    epoch, pause, before = schedule.epoch(start.epoch), threading.Event(), totals()
    with closing(crew.run(epoch, start.chunk, pause)) as steps:
        for chunk in steps:
            seconds, tokens, loss, predictions = (
                now - then for now, then in zip(totals(), before, strict=True)
            )
            if not math.isfinite(loss):
                raise DivergedError(
                    f"training diverged in epoch {start.epoch}: values are not finite; lower -alpha"
                )
            reached = Position(
                start.epoch, chunk, start.loss + loss, start.predictions + int(predictions), start.history
            )
            latest = Training(
                epoch=start.epoch,
                fraction=(start.epoch - 1 + chunk / schedule.chunk_count) / schedule.epochs,
                alpha=float(epoch.alphas[max(chunk - 1, 0)]),
                loss=reached.loss / max(reached.predictions, 1),
                words_per_second=tokens / seconds,
            )
            progress(latest)
            if wants_rest():
                pause.set()
    return reached, latest

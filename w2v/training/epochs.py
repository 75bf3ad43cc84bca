"""Runs workers on threads, epoch by epoch, and watches the loss."""

import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import astuple, dataclass
from typing import Self

from w2v.errors import DivergedError
from w2v.events import EpochEnded, Progress, Training
from w2v.training.schedule import Epoch, Schedule
from w2v.training.worker import Worker

REPORT_SECONDS = 0.1
BATCH_SECONDS = 0.005  # long enough that 64 threads seldom meet at the GIL, short enough to end together


@dataclass(frozen=True)
class Totals:
    """The workers' counters at one moment."""

    time: float
    tokens: int
    loss: float
    predictions: int

    @classmethod
    def of(cls, workers: list[Worker]) -> Self:
        counters = [(worker.tokens, worker.loss, worker.predictions) for worker in workers]
        return cls(time.perf_counter(), *map(sum, zip(*counters, strict=True)))

    def loss_since(self, before: Self) -> float:
        return (self.loss - before.loss) / max(self.predictions - before.predictions, 1)

    def speed_since(self, before: Self) -> float:
        return (self.tokens - before.tokens) / (self.time - before.time)


class ChunkQueue:
    """Hands out each chunk of an epoch once."""

    def __init__(self, epoch: Epoch) -> None:
        self.epoch = epoch
        self.taken = 0
        self.lock = threading.Lock()

    def take(self, count: int) -> slice:
        with self.lock:
            start, self.taken = self.taken, min(self.taken + count, len(self.epoch.chunks))
            return slice(start, self.taken)

    def close(self) -> None:
        self.take(len(self.epoch.chunks))

    def feed(self, worker: Worker) -> None:
        count = 1
        while len(chunks := self.epoch.chunks[batch := self.take(count)]) and math.isfinite(worker.loss):
            started = time.perf_counter()
            worker.run(chunks, self.epoch.alphas[batch], self.epoch.seed)
            count = count * 2 if time.perf_counter() - started < BATCH_SECONDS else max(count // 2, 1)
        worker.merge()


def run_epochs(workers: list[Worker], schedule: Schedule, progress: Progress) -> EpochEnded:
    """Trains to the end, and returns the last report."""
    with ThreadPoolExecutor(len(workers)) as pool:
        for number in range(1, schedule.epochs + 1):
            ended = _run_epoch(pool, workers, schedule.epoch(number), schedule.epochs, progress)
            progress(ended)
    return ended


def _run_epoch(
    pool: ThreadPoolExecutor, workers: list[Worker], epoch: Epoch, epochs: int, progress: Progress
) -> EpochEnded:
    queue = ChunkQueue(epoch)
    before = Totals.of(workers)

    def report() -> Training:
        now = Totals.of(workers)
        if not math.isfinite(now.loss):
            raise DivergedError(
                f"training diverged in epoch {epoch.number}: values are no longer finite; lower -alpha"
            )
        fraction = (epoch.number - 1 + queue.taken / len(epoch.chunks)) / epochs
        alpha = float(epoch.alphas[max(queue.taken - 1, 0)])
        return Training(epoch.number, fraction, alpha, now.loss_since(before), now.speed_since(before))

    try:
        running = {pool.submit(queue.feed, worker) for worker in workers}
        while running:
            finished, running = wait(running, REPORT_SECONDS)
            for future in finished:
                future.result()
            progress(latest := report())
    finally:
        queue.close()
    return EpochEnded(*astuple(latest))

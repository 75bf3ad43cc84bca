"""The two ways to drive workers with threads."""

import math
import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from w2v.engine.rounds import Rounds
from w2v.engine.schedule import Epoch
from w2v.models.word2vec.worker import Worker
from w2v.parallel import usable_cores

REPORT_SECONDS = 0.1
BATCH_SECONDS = 0.005  # long enough that 64 threads seldom meet at the GIL, short enough to end together


class Learner(Protocol):
    """What a crew needs of a worker. The counters run on from epoch to epoch."""

    tokens: int
    loss: float
    predictions: int

    def run(self, chunks: NDArray[np.int64], alphas: NDArray[np.float32], seed: int) -> None: ...
    def merge(self) -> None: ...


@dataclass(frozen=True)
class Hogwild:
    """Each thread takes the next chunks as soon as it is free."""

    workers: Sequence[Learner]

    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        """Trains from chunk `start` until the epoch ends or `pause` is set, and now and then yields how far
        it is. The last value is exact, and comes with the workers at rest and the matrices up to date."""
        lock, taken = threading.Lock(), start

        def feed(worker: Learner) -> None:
            nonlocal taken
            count = 1
            while taken < len(epoch.chunks) and not pause.is_set() and math.isfinite(worker.loss):
                with lock:
                    batch = slice(taken, taken := min(taken + count, len(epoch.chunks)))
                started = time.perf_counter()
                worker.run(epoch.chunks[batch], epoch.alphas[batch], epoch.seed)
                count = _adjusted(count, started, BATCH_SECONDS)
            worker.merge()

        with ThreadPoolExecutor(len(self.workers)) as pool:
            try:
                running = {pool.submit(feed, worker) for worker in self.workers}
                while running:
                    finished, running = wait(running, REPORT_SECONDS)
                    for future in finished:
                        future.result()
                    yield taken
            finally:
                pause.set()


@dataclass(frozen=True)
class Deterministic(Hogwild):
    """The deterministic mode: see lockstep.pyx."""

    workers: list[Worker]
    share: int

    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        threads, count = min(len(self.workers), usable_cores()), 1
        with ThreadPoolExecutor(threads) as pool:
            while start < len(epoch.chunks) and not pause.is_set():
                batch = slice(
                    start, start := min(start + count * self.share * len(self.workers), len(epoch.chunks))
                )
                rounds = Rounds(
                    self.workers, self.share, threads, epoch.chunks[batch], epoch.alphas[batch], epoch.seed
                )
                started = time.perf_counter()
                try:
                    list(pool.map(rounds.run, range(threads)))
                finally:
                    rounds.release()  # after Ctrl-C, some of the threads may never start
                count = _adjusted(count, started, REPORT_SECONDS)
                yield start


def _adjusted(count: int, started: float, seconds: float) -> int:
    """The size of the next batch, so that batches come to take about `seconds`."""
    return count * 2 if time.perf_counter() - started < seconds else max(count // 2, 1)

"""Executors make a model's workers, give them replicas of its matrices, and drive them through an epoch."""

import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator
from concurrent.futures import wait
from functools import cache, partial
from itertools import cycle

import numpy as np

from w2v.engine import merging
from w2v.engine.merging import SharedMatrix
from w2v.engine.replica import HogwildReplica, IsolatedReplica, Replica
from w2v.engine.rounds import Rounds
from w2v.engine.schedule import Epoch, Schedule
from w2v.engine.worker import Worker
from w2v.parallel import thread_count, thread_pool

REPORT_SECONDS = 0.1
BATCH_SECONDS = 0.005  # long enough that 64 threads seldom meet at the GIL, short enough to end together

Replicate = Callable[[SharedMatrix], Replica]
MakeWorker = Callable[[Replicate], Worker]


class Executor(ABC):
    """`make_worker` builds one worker, and calls its argument for a view of each matrix that it trains."""

    fewest_merges = merging.FEWEST_MERGES  # for each worker in a run; a shorter run has fewer workers

    def __init__(self, make_worker: MakeWorker, schedule: Schedule, threads: int) -> None:
        self.schedule = schedule
        self.worker_count = max(min(threads, schedule.total_chunks // self.fewest_merges), 1)
        # The most chunks that a worker trains between two merges of a row.
        chunks_each = schedule.total_chunks // self.worker_count
        self.period = min(max(chunks_each // merging.FEWEST_MERGES, 1), merging.LONGEST_PERIOD)
        plans = cache(self.plan)  # the workers share each matrix's tables

        def build(number: int) -> Worker:
            replicas: list[Replica] = []

            def replicate(matrix: SharedMatrix) -> Replica:
                replicas.append(plans(matrix)())
                return replicas[-1]

            worker = make_worker(replicate)
            worker.attach(replicas, number)
            return worker

        self.workers = [build(number) for number in range(self.worker_count)]

    def lasting_replicas(self) -> list[Replica]:
        """Those whose private rows a checkpoint must hold, for a resumed run to give the same bytes."""
        return []

    @abstractmethod
    def plan(self, matrix: SharedMatrix) -> Callable[[], Replica]:
        """How each worker's view of the matrix is made."""

    @abstractmethod
    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        """Trains from chunk `start` until the epoch ends or `pause` is set, and now and then yields how far
        it is. The last value is exact, and comes with the workers at rest and the matrices up to date."""


class Hogwild(Executor):
    """A thread for each worker, which takes the next chunks as soon as it is free."""

    _has_begun = False

    def begins(self) -> bool:
        """True only once, when the private rows are to be copied. They then last, because the workers need
        time to feel each other's changes (merging.TAKE), or else they all correct the same errors."""
        is_first, self._has_begun = not self._has_begun, True
        return is_first

    def plan(self, matrix: SharedMatrix) -> Callable[[], Replica]:
        periods = matrix.periods(self.period if self.worker_count > 1 else 0)
        corrections, takes = matrix.corrections(periods), merging.takes(periods)
        copies = matrix.copies(self.worker_count, len(periods))
        return partial(HogwildReplica, matrix.rows, corrections, takes, copies, periods)

    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        lock, taken = threading.Lock(), start
        refreshes = self.begins()

        def feed(worker: Worker) -> None:
            nonlocal taken
            if refreshes:
                worker.refresh()
            count = 1
            while taken < len(epoch.chunks) and not pause.is_set():
                with lock:
                    first = taken
                    taken = min(taken + count, len(epoch.chunks))
                    batch = slice(first, taken)
                started = time.perf_counter()
                worker.run(epoch.chunks[batch], epoch.alphas[batch], epoch.seed)
                count = _next_count(count, started, BATCH_SECONDS)
            worker.merge()

        with thread_pool(self.worker_count) as pool:
            try:
                running = {pool.submit(feed, worker) for worker in self.workers}
                while running:
                    finished, running = wait(running, REPORT_SECONDS)
                    for future in finished:
                        future.result()
                    yield taken
            finally:
                pause.set()


class InTurn(Hogwild):
    """Stands in for a core for each worker, in tests and benchmarks.

    More threads than cores take turns in long slices, which hides how stale a worker's private rows are on a
    large machine. One chunk each in turn shows it.
    """

    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        if self.begins():
            for worker in self.workers:
                worker.refresh()
        for at, worker in zip(range(start, len(epoch.chunks)), cycle(self.workers)):
            worker.run(epoch.chunks[at : at + 1], epoch.alphas[at : at + 1], epoch.seed)
        for worker in self.workers:
            worker.merge()
        yield len(epoch.chunks)


class Deterministic(Hogwild):
    """Isolated workers in rounds: see rounds.pyx. Each round's length follows from the schedule alone."""

    @staticmethod
    def longest_round(workers: int) -> int:
        """Each worker's ids in a round: the more copies the merge rule must damp, the fewer."""
        return merging.STALE_IDS // (workers - 2) if workers > 2 else sys.maxsize

    @property
    def share(self) -> int:
        """Each worker's chunks in a round."""
        return max(min(self.period, self.longest_round(self.worker_count) // self.schedule.chunk_length), 1)

    def plan(self, matrix: SharedMatrix) -> Callable[[], Replica]:
        if self.worker_count == 1:
            return super().plan(matrix)
        # Private are the rows that half the workers together visit as often as makes a merge due in Hogwild.
        private = len(matrix.periods(self.share * self.worker_count // 2))
        corrections = matrix.corrections(np.full(len(matrix.rows), self.share))
        takes = merging.takes(np.full(private, self.share))
        return partial(
            IsolatedReplica, matrix.rows, corrections, takes, matrix.copies(self.worker_count, private)
        )

    def lasting_replicas(self) -> list[Replica]:
        return [replica for worker in self.workers for replica in worker.replicas]

    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        if self.worker_count == 1:  # which has nothing to be isolated from
            yield from super().run(epoch, start, pause)
            return
        threads, count = thread_count(self.worker_count), 1
        rounds = Rounds(self.workers, self.share, threads)
        with thread_pool(threads) as pool:
            try:
                while start < len(epoch.chunks) and not pause.is_set():
                    end = min(start + count * self.share * self.worker_count, len(epoch.chunks))
                    work = partial(rounds.run, epoch.chunks[start:end], epoch.alphas[start:end], epoch.seed)
                    started = time.perf_counter()
                    list(pool.map(work, range(threads)))
                    start, count = end, _next_count(count, started, REPORT_SECONDS)
                    yield start
            finally:
                rounds.abandon()  # after Ctrl-C, some of the threads may never start


def _next_count(count: int, started: float, seconds: float) -> int:
    """The size of the next batch, so that batches come to take about `seconds`."""
    return count * 2 if time.perf_counter() - started < seconds else max(count // 2, 1)

"""Stands in for threads, here and in the tests.

More threads than cores take turns in long slices, which hides how stale a worker's private rows are on a
large machine. One chunk each in turn shows it.
"""

import threading
from collections.abc import Generator
from itertools import cycle

from w2v.engine.executors import Hogwild
from w2v.engine.schedule import Epoch


class InTurn(Hogwild):
    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        for at, worker in zip(range(start, len(epoch.chunks)), cycle(self.workers)):
            worker.run(epoch.chunks[at : at + 1], epoch.alphas[at : at + 1], epoch.seed)
        for worker in self.workers:
            worker.merge()
        yield len(epoch.chunks)

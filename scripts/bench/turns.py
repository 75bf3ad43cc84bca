"""Stands in for threads, here and in the tests.

More threads than cores take turns in long slices, which hides how stale a worker's private rows are on a
large machine. One chunk each in turn shows it.
"""

from itertools import cycle

from w2v.events import EpochEnded, Progress
from w2v.training.epochs import Totals
from w2v.training.schedule import Schedule
from w2v.training.worker import Worker


def run_in_turn(workers: list[Worker], schedule: Schedule, progress: Progress) -> EpochEnded:
    for number in range(1, schedule.epochs + 1):
        epoch, before = schedule.epoch(number), Totals.of(workers)
        for at, worker in zip(range(len(epoch.chunks)), cycle(workers)):
            worker.run(epoch.chunks[at : at + 1], epoch.alphas[at : at + 1], epoch.seed)
        for worker in workers:
            worker.merge()
    return EpochEnded(schedule.epochs, 1, 0, Totals.of(workers).loss_since(before), 0)

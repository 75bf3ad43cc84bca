"""The executor whose workers are on several machines."""

import threading
from collections.abc import Callable, Generator
from itertools import zip_longest

import numpy as np

from w2v.arrays import Floats, Mask, Numbers
from w2v.engine.cluster.cache import Cache
from w2v.engine.cluster.dealing import holders
from w2v.engine.cluster.plan import BYTES_PER_VALUE, Plan
from w2v.engine.cluster.ranks import Ranks
from w2v.engine.cluster.replicas import MarkingReplica
from w2v.engine.executors import Hogwild, MakeWorker
from w2v.engine.loop import Totals
from w2v.engine.merging import SharedMatrix
from w2v.engine.replica import Replica
from w2v.engine.schedule import Epoch, Schedule
from w2v.engine.worker import Worker
from w2v.parallel import ordered_map, thread_pool


class Sharded(Hogwild):
    """One rank's part. All ranks make it, and run it, together. The rows of their matrices are their shards.

    While Hogwild threads train a round, another thread sends the last round's changes to their owners, and
    fetches the rows that a rehearsal found the next round to need.
    """

    def __init__(
        self, make_worker: MakeWorker, schedule: Schedule, threads: int, ranks: Ranks, size: int, memory: int
    ) -> None:
        """`memory` is for the rows, of `size` values, that the rank holds besides its shards."""
        self.ranks = ranks
        threads = max(min(threads, schedule.total_chunks // ranks.count // self.fewest_merges), 1)
        marks: dict[SharedMatrix, Mask] = {}

        def marking(matrix: SharedMatrix) -> Replica:
            if matrix not in marks:
                marks[matrix] = np.zeros(len(matrix.rows) * ranks.count, np.bool_)
            return MarkingReplica(marks[matrix].view(np.uint8), matrix.rows.shape[1])

        self.scouts = [make_worker(marking) for _ in range(threads)]
        rows = memory / (BYTES_PER_VALUE * size)
        self.timing: Plan = ranks.broadcast(Plan.of(list(marks), schedule, ranks.count, threads, rows))
        self.caches = {
            matrix: Cache(ranks, matrix, size, resident, marks[matrix])
            for matrix, resident in zip(marks, self.timing.resident, strict=True)
        }
        super().__init__(make_worker, schedule, threads)
        self._totals, self._bytes_sent = Totals(0, 0, 0, 0, 0), 0

    def plan(self, matrix: SharedMatrix) -> Callable[[], Replica]:
        return self.caches[matrix].plan(super().plan)

    def totals(self) -> Totals:
        return self._totals

    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        """Every rank stops at the same chunk when any rank's `pause` is set."""
        rounds = list(self.timing.rounds(self.schedule, epoch.number, start))
        with self.ranks.channel() as channel, thread_pool(1) as pool, self.ranks.failing_on_all_threads():
            for cache, resident in zip(self.caches.values(), self.timing.resident, strict=True):
                cache.spread_resident(resident)
            coming = self._own_part(epoch, rounds[0])
            self._rehearse(coming)
            self._exchange(channel)
            for this, following in zip_longest(rounds, rounds[1:], fillvalue=slice(0, 0)):
                part, coming = coming, self._own_part(epoch, following)
                for cache in self.caches.values():
                    cache.turn_over()
                self._rehearse(coming)
                exchange = pool.submit(self._exchange, channel)
                self._train(part)
                exchange.result()
                if self._add_totals(pause.is_set()) or this is rounds[-1]:
                    break
                yield this.stop
            for cache in self.caches.values():
                cache.forget_fetched()
                cache.turn_over()
            self._exchange(channel)
        self._add_totals(False)
        yield this.stop

    def _own_part(self, epoch: Epoch, round: slice) -> Epoch:
        is_own = holders(epoch.chunks[round], self.schedule, self.ranks.count) == self.ranks.rank
        return Epoch(epoch.number, epoch.chunks[round][is_own], epoch.alphas[round][is_own], epoch.seed)

    def _rehearse(self, part: Epoch) -> None:
        def rehearse(job: tuple[Worker, Numbers]) -> None:
            scout, chunks = job
            scout.rehearse(chunks, part.seed)

        jobs = zip(self.scouts, np.array_split(part.chunks, len(self.scouts)), strict=True)
        list(ordered_map(rehearse, jobs, len(self.scouts)))

    def _exchange(self, channel: Ranks) -> None:
        with self.ranks.failing_on_all_threads():
            before = channel.bytes_sent
            for cache in self.caches.values():
                cache.send_changes(channel)
                cache.fetch_marked(channel)
            self._bytes_sent += channel.bytes_sent - before

    def _train(self, part: Epoch) -> None:
        steps = self.timing.steps
        chunks: list[Numbers] = np.array_split(part.chunks, steps)
        alphas: list[Floats] = np.array_split(part.alphas, steps)
        for step in range(steps):
            piece = Epoch(part.number, chunks[step], alphas[step], part.seed)
            for _ in super().run(piece, 0, threading.Event()):
                self.ranks.check()
            for cache, resident in zip(self.caches.values(), self.timing.resident, strict=True):
                due = self.timing.due(resident, step + 1)
                cache.merge_resident(due)
                cache.spread_resident(due)

    def _add_totals(self, wants_pause: bool) -> bool:
        """Returns whether any rank wants one."""
        own = Totals.of(self.workers)._replace(bytes_exchanged=self.ranks.bytes_sent + self._bytes_sent)
        row = np.array([*own, wants_pause], np.float64)
        table = np.empty((self.ranks.count, len(row)))
        self.ranks.share(row, table)
        tokens, loss, predictions, peak_loss, sent, pauses = table.T
        self._totals = Totals(
            int(tokens.sum()), float(loss.sum()), int(predictions.sum()), peak_loss.max(), int(sent.sum())
        )
        return bool(pauses.any())

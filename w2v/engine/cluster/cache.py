"""The rows of one matrix that a rank trains on, and their traffic with the ranks that own them.

Rank r of n owns the rows r, r + n, r + 2n and so on, which are its shard. The busiest rows are resident:
every rank has a copy, and merges them several times in a round. A rank borrows any other row for the rounds
that need it.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from w2v.arrays import Mask, Numbers
from w2v.engine.cluster import packing
from w2v.engine.cluster.packing import SPARE_ROOM, Buffer, Packed, Places
from w2v.engine.cluster.ranks import Ranks
from w2v.engine.cluster.replicas import CachedReplica
from w2v.engine.matrices import zero_rows
from w2v.engine.merging import SharedMatrix
from w2v.engine.replica import Replica


class Cache:
    """`rows` holds the resident rows, one that no worker may write, and then the borrowed ones."""

    def __init__(self, ranks: Ranks, matrix: SharedMatrix, size: int, resident: int, marks: Mask) -> None:
        """So many rows of each shard are `resident`. A rehearsal sets the `marks` of the rows it needs."""
        self.ranks, self.matrix, self.size, self.marks = ranks, matrix, size, marks
        self.shard, self.resident = matrix.rows, resident * ranks.count
        self.rows = zero_rows(self.resident + 1, size)
        self.places = np.minimum(np.arange(len(marks), dtype=np.int32), self.resident)  # in `rows`
        self.replicas: list[CachedReplica] = []

        self.last_merged = np.empty((ranks.count, resident, size), np.uint16)  # [owner, row of its shard]
        self.resident_out, self.resident_in = Buffer(size), Buffer(size)

        # One loan is in training. The other holds the last round's changes, and then the next round's rows.
        self.current, self.other = (Loan(np.empty(0, np.int32), Buffer(size)) for _ in range(2))
        self.has_changed, self.outgoing = np.empty(0, np.bool_), Buffer(size)

    def plan(self, plan_threads: Callable[[SharedMatrix], Callable[[], Replica]]) -> Callable[[], Replica]:
        """Threads share the cache as they would a whole matrix, in which only resident rows are busy."""
        make_inner = plan_threads(
            replace(self.matrix, rows=self.rows, visits=self.matrix.visits[: self.resident])
        )

        def make() -> Replica:
            self.replicas.append(CachedReplica(make_inner(), self.places))
            return self.replicas[-1]

        return make

    # Resident rows. `count` is how many of each shard's are due.

    def merge_resident(self, count: int) -> None:
        places = self._resident_places(count)
        changes, arrived = self.resident_out.rows(len(places)), self.resident_in.rows(len(places))
        changes.reshape(self.ranks.count, count, self.size)[:] = self.last_merged[:, :count]
        packing.subtract_from(self.rows, places, changes)
        self.ranks.deal(changes, arrived)
        packing.merge(self.shard, np.tile(np.arange(count, dtype=np.int32), self.ranks.count), arrived)

    def spread_resident(self, count: int) -> None:
        places = self._resident_places(count)
        owned, values = self.resident_out.rows(count), self.resident_in.rows(len(places))
        packing.pack(self.shard, np.arange(count, dtype=np.int32), owned)
        self.ranks.share(owned, values)
        packing.unpack(self.rows, places, values)
        self.last_merged[:, :count] = values.reshape(self.ranks.count, count, self.size)

    def _resident_places(self, count: int) -> Places:
        return np.arange(count * self.ranks.count, dtype=np.int32).reshape(count, self.ranks.count).T.ravel()

    # Borrowed rows.

    def turn_over(self) -> None:
        """Between rounds: notes how the borrowed rows changed, and puts the fetched ones in their place."""
        if self.rows[self.resident].any():
            raise RuntimeError("a worker trained a row that its rehearsal did not ask for")
        old, new = self.current, self.other
        self.current, self.other = new, old
        self.has_changed = packing.subtract_from(self.rows, self._borrowed_places(old), old.values)

        # The new rows were fetched during the round, so they lack this rank's own last changes.
        packing.add_changes(old.values, self.places[new.numbers] - (self.resident + 1), new.values)
        places = self._borrowed_places(new)
        self.places[old.numbers] = self.resident
        self.places[new.numbers] = places
        self._make_room(self.resident + 1 + len(places))
        packing.unpack(self.rows, places, new.values)

    def forget_fetched(self) -> None:
        self.other = Loan(self.other.numbers[:0], self.other.buffer)

    def send_changes(self, channel: Ranks) -> None:
        loan, changed = self.other, np.flatnonzero(self.has_changed)
        changes = loan.values.take(changed, 0, self.outgoing.rows(len(changed)), "clip")  # "raise" would copy
        self.has_changed = self.has_changed[:0]
        places, sent, coming = self._tell_owners(channel, loan.numbers[changed])
        arrived = channel.exchange(changes, sent, coming, loan.buffer.rows(len(places)))
        packing.merge(self.shard, places, arrived)

    def fetch_marked(self, channel: Ranks) -> None:
        numbers = (self.resident + np.flatnonzero(self.marks[self.resident :])).astype(np.int32)
        self.marks[numbers] = False
        owners = (numbers % channel.count).astype(np.min_scalar_type(channel.count))  # for a radix sort
        self.other = Loan(numbers[np.argsort(owners, kind="stable")], self.other.buffer)
        places, asked, lent = self._tell_owners(channel, self.other.numbers)
        values = self.outgoing.rows(len(places))
        packing.pack(self.shard, places, values)
        channel.exchange(values, lent, asked, self.other.values)

    def _tell_owners(self, channel: Ranks, numbers: Places) -> tuple[Places, Numbers, Numbers]:
        """The places in this shard that the ranks named; how many went to each rank, and came from each."""
        places, owners = np.divmod(numbers, channel.count)
        sent = np.bincount(owners, minlength=channel.count)
        coming = channel.counts_coming(sent)
        return channel.exchange(places, sent, coming), sent, coming

    def _borrowed_places(self, loan: "Loan") -> Places:
        return np.arange(self.resident + 1, self.resident + 1 + len(loan.numbers), dtype=np.int32)

    def _make_room(self, count: int) -> None:
        if count > len(self.rows):
            rows = zero_rows(SPARE_ROOM * count, self.size)
            rows[: self.resident] = self.rows[: self.resident]
            self.rows = rows
            for replica in self.replicas:
                replica.move_to(rows)


class Loan(NamedTuple):
    """The rows that a round borrows, in the order of their owners."""

    numbers: Places
    buffer: Buffer

    @property
    def values(self) -> Packed:
        """As they were when the round began; once it has ended, their changes."""
        return self.buffer.rows(len(self.numbers))

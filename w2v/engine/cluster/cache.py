"""The rows of one matrix that a rank trains on, and their traffic with the ranks that own them.

Rank r of n owns the rows r, r + n, r + 2n and so on, which are its shard. The busiest rows are resident:
every rank has a copy, and merges them several times in a round. A rank borrows any other row for the rounds
that need it.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Mask, Numbers
from w2v.engine.cluster import wire
from w2v.engine.cluster.ranks import Ranks
from w2v.engine.cluster.replicas import CachedReplica
from w2v.engine.matrices import zero_rows
from w2v.engine.merging import SharedMatrix, takes
from w2v.engine.replica import Replica
from w2v.parallel import ordered_map

BLOCK_ROWS = 1 << 14  # a millisecond of work, which is worth a thread
LEAST_CHUNKS = 10  # for each rank: a shorter round counts as that long. At 0.3, 32 ranks diverged
SPARE_ROOM = 1.25  # so that a cache seldom grows twice

Places = NDArray[np.int32]
Packed = NDArray[np.uint16]


class Rows(NamedTuple):
    """In the order of their owners."""

    numbers: Places
    values: Packed


class Cache:
    """`rows` holds the resident rows, one that no worker may write, and then the borrowed ones."""

    def __init__(self, ranks: Ranks, matrix: SharedMatrix, size: int, periods: Floats, marks: Mask) -> None:
        """`periods` has one for each resident row of a shard: the share of a round between its merges.
        A rehearsal sets the `marks` of the rows that a round needs."""
        self.ranks, self.matrix, self.size, self.marks = ranks, matrix, size, marks
        self.shard, self.periods, self.resident = matrix.rows, periods, len(periods) * ranks.count
        self.corrections = np.zeros(len(self.shard), np.float32)  # for one chunk in a round
        owned = matrix.corrections(np.ones(len(matrix.visits), np.int64))[ranks.rank :: ranks.count]
        self.corrections[: len(owned)] = owned
        self.corrections[: len(periods)] *= periods

        self.rows = zero_rows(self.resident + 1, size)
        self.places = np.minimum(np.arange(len(marks), dtype=np.int32), self.resident)  # in `rows`
        self.replicas: list[CachedReplica] = []
        self.last_merged = np.empty((ranks.count, len(periods), size), np.uint16)  # [owner, row of its shard]
        self.borrowed = self.fetched = self.changes = self._no_rows()  # `borrowed` keeps the first values
        self.has_changed = np.empty(0, np.bool_)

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

    def resident_changes(self, count: int) -> Packed:
        places, changes = self._resident_places(count), self.last_merged[:, :count].reshape(-1, self.size)
        changes = np.ascontiguousarray(changes)
        self._subtract(places, changes)
        return changes

    def merge_resident(self, changes: Packed, alpha_sum: float) -> None:
        count = len(changes) // self.ranks.count
        self._merge(np.tile(np.arange(count, dtype=np.int32), self.ranks.count), changes, alpha_sum)

    def owned_resident(self, count: int) -> Packed:
        return self._pack(np.arange(count, dtype=np.int32))

    def set_resident(self, values: Packed, chunks: float) -> None:
        """A copy moves only part of the way to its owner's row, as a thread's does: see merging.py.
        Each rank has so many `chunks` in the round; infinitely many make the copies equal."""
        count = len(values) // self.ranks.count
        places = self._resident_places(count)
        # Until the copies feel it, every rank corrects the same error, so more ranks must follow sooner.
        chunks = max(chunks, LEAST_CHUNKS * self.ranks.count)
        shares = np.tile(takes(cast(Numbers, self.periods[:count] * chunks)), self.ranks.count)
        _in_blocks(
            len(places), lambda block: wire.approach(self.rows, places[block], values[block], shares[block])
        )
        self.last_merged[:, :count] = values.reshape(self.ranks.count, count, self.size)

    def _resident_places(self, count: int) -> Places:
        return np.arange(count * self.ranks.count, dtype=np.int32).reshape(count, self.ranks.count).T.ravel()

    # Borrowed rows.

    def turn_over(self) -> None:
        """Between rounds: notes how the borrowed rows changed, and puts the fetched ones in their place."""
        if self.rows[self.resident].any():
            raise RuntimeError("a worker trained a row that its rehearsal did not ask for")
        first = self.resident + 1
        old, new = self.borrowed, self.fetched
        self.has_changed = self._subtract(first + np.arange(len(old.numbers), dtype=np.int32), old.values)
        self.changes, self.borrowed, self.fetched = old, new, self._no_rows()

        # The new rows were fetched during the round, so they lack this rank's own last changes.
        held = self.places[new.numbers] - first
        _in_blocks(len(held), lambda block: wire.add_changes(old.values, held[block], new.values[block]))
        places = first + np.arange(len(new.numbers), dtype=np.int32)
        self.places[old.numbers] = self.resident
        self.places[new.numbers] = places
        self._make_room(first + len(places))
        self._unpack(places, new.values)

    def forget_fetched(self) -> None:
        self.fetched = self._no_rows()

    def send_changes(self, channel: Ranks, alpha_sum: float) -> None:
        numbers = self.changes.numbers[self.has_changed]
        values = np.compress(self.has_changed, self.changes.values, axis=0)
        self.changes, self.has_changed = self._no_rows(), self.has_changed[:0]
        places, sent, arrived = self._tell_owners(channel, numbers)
        values, _ = channel.exchange(values, sent, arrived)
        self._merge(places, values, alpha_sum)

    def fetch_marked(self, channel: Ranks) -> None:
        numbers = (self.resident + np.flatnonzero(self.marks[self.resident :])).astype(np.int32)
        self.marks[numbers] = False
        owners = (numbers % channel.count).astype(np.min_scalar_type(channel.count))  # for a radix sort
        numbers = numbers[np.argsort(owners, kind="stable")]
        places, sent, arrived = self._tell_owners(channel, numbers)
        self.fetched = Rows(numbers, channel.exchange(self._pack(places), arrived, sent)[0])

    def _tell_owners(self, channel: Ranks, numbers: Places) -> tuple[Places, Numbers, Numbers]:
        """The places in this shard that the ranks named; how many went to each rank, and came from each."""
        places, owners = np.divmod(numbers, channel.count)
        sent = np.bincount(owners, minlength=channel.count)
        named, arrived = channel.exchange(places, sent)
        return named, sent, arrived

    def _make_room(self, count: int) -> None:
        if count > len(self.rows):
            rows = zero_rows(int(SPARE_ROOM * count), self.size)
            rows[: self.resident] = self.rows[: self.resident]
            self.rows = rows
            for replica in self.replicas:
                replica.move_to(rows)

    def _no_rows(self) -> Rows:
        return Rows(np.empty(0, np.int32), np.empty((0, self.size), np.uint16))

    # wire.pyx, on threads.

    def _pack(self, places: Places) -> Packed:
        packed = np.empty((len(places), self.size), np.uint16)
        _in_blocks(len(places), lambda block: wire.pack(self.shard, places[block], packed[block]))
        return packed

    def _unpack(self, places: Places, packed: Packed) -> None:
        _in_blocks(len(places), lambda block: wire.unpack(self.rows, places[block], packed[block]))

    def _subtract(self, places: Places, packed: Packed) -> Mask:
        flags = np.empty(len(places), np.uint8)
        _in_blocks(
            len(places),
            lambda block: wire.subtract_from(self.rows, places[block], packed[block], flags[block]),
        )
        return flags.view(np.bool_)

    def _merge(self, places: Places, changes: Packed, alpha_sum: float) -> None:
        """`alpha_sum` adds up the learning rates of one rank's chunks in the round."""
        order = np.argsort(places, kind="stable")
        places = places[order]

        def merge(block: slice) -> None:
            start, stop = (  # all the changes of a row go to one thread
                np.searchsorted(places, places[end]) if end < len(places) else end
                for end in (block.start, block.stop)
            )
            shard, count = self.shard, self.ranks.count
            wire.merge(
                shard, self.corrections, alpha_sum, changes, count, places[start:stop], order[start:stop]
            )

        _in_blocks(len(places), merge)


def _in_blocks(count: int, work: Callable[[slice], None]) -> None:
    blocks = [slice(*ends) for ends in pairwise([*range(0, count, BLOCK_ROWS), count])]
    for _ in ordered_map(work, blocks, max(len(blocks), 1)):
        pass

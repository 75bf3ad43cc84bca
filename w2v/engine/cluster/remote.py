"""Rank 0 leads a run as one machine would, and the other ranks do as it says."""

from typing import Any

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.engine.cluster.ranks import Ranks


class Leader:
    """Calls a method of every rank's object."""

    def __init__(self, ranks: Ranks, target: object) -> None:
        self.ranks, self.target = ranks, target

    def call(self, method: str, *arguments: Any, **own_arguments: Any) -> Any:
        """Only this rank's object gets the keyword arguments, and gives the result."""
        order(self.ranks, method, *arguments)
        return getattr(self.target, method)(*arguments, **own_arguments)

    def dismiss(self) -> None:
        self.ranks.broadcast(None)


def order(ranks: Ranks, method: str, *arguments: Any) -> None:
    """Calls the method on the other ranks only."""
    ranks.broadcast((method, arguments))


def follow(ranks: Ranks, target: object) -> None:
    """The other ranks' side of a `Leader`, until it dismisses them."""
    while call := ranks.broadcast():
        method, arguments = call
        getattr(target, method)(*arguments)


def read_rows(ranks: Ranks, shard: Floats, numbers: Numbers) -> Floats:
    """On rank 0, those rows of the whole matrix."""
    places, owners = np.divmod(numbers, ranks.count)
    own = shard[places[owners == ranks.rank]]
    coming = np.bincount(owners, minlength=ranks.count) * ranks.is_first
    arrived = ranks.exchange(own, _only_for_first(ranks, len(own)), coming)
    rows = np.empty_like(arrived)
    if ranks.is_first:
        rows[np.argsort(owners, kind="stable")] = arrived
    return rows


def write_rows(ranks: Ranks, shard: Floats, numbers: Numbers, values: Floats | None) -> None:
    """Rank 0 has the `values`."""
    places, owners = np.divmod(numbers, ranks.count)
    own = places[owners == ranks.rank]
    sending = shard[:0] if values is None else values[np.argsort(owners, kind="stable")]
    counts = np.bincount(owners, minlength=ranks.count) * ranks.is_first
    shard[own] = ranks.exchange(sending, counts, _only_for_first(ranks, len(own)))


def _only_for_first(ranks: Ranks, count: int) -> Numbers:
    counts = np.zeros(ranks.count, np.int64)
    counts[0] = count
    return counts


class RemoteMatrix:
    """A sharded matrix as a `Matrix`, for a leader whose targets have `read` and `write` methods."""

    dtype = np.dtype(np.float32)

    def __init__(self, leader: Leader, name: str, shape: tuple[int, int]) -> None:
        self.leader, self.name, self.shape = leader, name, shape

    def __getitem__(self, rows: slice | Numbers) -> Floats:
        values: Floats = self.leader.call("read", self.name, self._numbers(rows))
        return values

    def __setitem__(self, rows: slice | Numbers, values: Floats) -> None:
        self.leader.call(
            "write", self.name, self._numbers(rows), values=values.astype(np.float32, copy=False)
        )

    def _numbers(self, rows: slice | Numbers) -> Numbers:
        return np.arange(*rows.indices(self.shape[0])) if isinstance(rows, slice) else rows

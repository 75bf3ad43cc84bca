"""The one counter of pairs on disk: exact, in bounded memory.

A pair is a 64-bit key. The keys are dealt into parts, each small enough to merge in memory. Every batch of
text gives a run of counts for each part, and the runs wait in a file until their part is merged.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Numbers
from w2v.corpus.scratch import read_bytes, write_at
from w2v.corpus.sums import sum_by_key
from w2v.parallel import ordered_map

Keys = NDArray[np.uint64]
Result = TypeVar("Result")

BATCH_KEYS = 1 << 20  # 8 MB, which a thread sorts within the last level of cache
MOST_BATCHES = 2048  # the index has batches x parts entries, so beyond two billion keys batches grow instead
MOST_THREADS = 8  # each holds a batch, and more would only wait for the disk
# An odd factor permutes the 64-bit numbers, and spreads the keys evenly over them.
SCRAMBLE = 0x9E3779B97F4A7C15
UNSCRAMBLE = pow(SCRAMBLE, -1, 1 << 64)


def pair_keys(first: NDArray[np.int32], second: NDArray[np.int32]) -> Keys:
    keys: Keys = first.astype(np.uint64) << np.uint64(32) | second.astype(np.uint64)
    return keys


def split_keys(keys: Keys) -> tuple[Numbers, Numbers]:
    return (keys >> np.uint64(32)).astype(np.int64), keys.astype(np.uint32).astype(np.int64)


class PairCounter:
    """Takes the runs of one batch after another, each batch's in the order of the parts."""

    def __init__(self, file: IO[bytes], parts: int, count_type: type[np.float32 | np.uint32]) -> None:
        self.file, self.parts = file, parts
        self.entry = np.dtype([("key", np.uint64), ("count", count_type)])
        self.starts = array("q", [0])  # of each run, in entries

    def entries(self, keys: Keys, counts: NDArray[Any]) -> NDArray[np.void]:
        """As the file holds them. Any thread may prepare these."""
        entries = np.empty(len(keys), self.entry)
        entries["key"], entries["count"] = keys, counts
        return entries

    def add(self, entries: NDArray[np.void], run_ends: Numbers | None = None) -> None:
        """Appends one run, or several that end at these entries."""
        write_at(self.file, self.starts[-1] * self.entry.itemsize, entries)
        ends = [len(entries)] if run_ends is None else run_ends
        self.starts.extend(np.add(self.starts[-1], ends).tolist())

    def merge(self, part: int) -> tuple[Keys, NDArray[np.float64]]:
        """The part's distinct keys, in no particular order, and their total counts."""
        size = self.entry.itemsize
        runs = zip(self.starts[part : -1 : self.parts], self.starts[part + 1 :: self.parts], strict=True)
        content = b"".join(read_bytes(self.file, size * start, size * (end - start)) for start, end in runs)
        entries = np.frombuffer(content, self.entry)
        return sum_by_key(np.ascontiguousarray(entries["key"]), np.ascontiguousarray(entries["count"]))


def count_keys(
    blocks: Iterable[Keys],
    expected: int,
    use: Callable[[Keys, Numbers], Result],
    file: IO[bytes],
    threads: int,
) -> Iterator[Result]:
    """Calls `use` on parts that together hold each distinct key once. `expected` estimates all the keys."""
    threads = min(threads, MOST_THREADS)
    batch_keys = max(BATCH_KEYS, expected // MOST_BATCHES)
    parts = expected // batch_keys + 1
    bounds = np.array([(part << 64) // parts for part in range(1, parts)], np.uint64)
    counter = PairCounter(file, parts, np.uint32)

    def count(batch: list[Keys]) -> tuple[NDArray[np.void], Numbers]:
        keys = np.concatenate(batch)
        keys *= np.uint64(SCRAMBLE)
        keys.sort()
        is_new = np.ones(len(keys), np.bool_)
        np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
        starts = np.flatnonzero(is_new)
        distinct, counts = keys[starts], np.diff(starts, append=len(keys))
        return counter.entries(distinct, counts), np.append(distinct.searchsorted(bounds), len(distinct))

    def merge(part: int) -> Result:
        keys, counts = counter.merge(part)
        return use(keys * np.uint64(UNSCRAMBLE), counts.astype(np.int64))

    for entries, run_ends in ordered_map(count, _batches(blocks, batch_keys), threads):
        counter.add(entries, run_ends)
    return ordered_map(merge, range(parts), threads)


def _batches(blocks: Iterable[Keys], least: int) -> Iterator[list[Keys]]:
    batch: list[Keys] = []
    size = 0
    for block in blocks:
        batch.append(block)
        if (size := size + len(block)) >= least:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch

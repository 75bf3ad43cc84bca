"""Counts 64-bit keys exactly, in bounded memory: sorted runs go to disk, and are merged range by range."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import IO, TypeVar

import numpy as np
from numpy.typing import NDArray

from w2v.parallel import ordered_map

Keys = NDArray[np.uint64]
Counts = NDArray[np.int64]
Result = TypeVar("Result")

RUN_KEYS = 1 << 20
# An odd factor permutes the 64-bit numbers, and spreads the keys evenly over them.
SCRAMBLE = 0x9E3779B97F4A7C15
UNSCRAMBLE = pow(SCRAMBLE, -1, 1 << 64)
MOST_THREADS = 8  # each holds a run, and more would only wait for the disk


def tally(
    blocks: Iterable[Keys],
    expected: int,
    use: Callable[[Keys, Counts], Result],
    file: IO[bytes],
    threads: int,
) -> Iterator[Result]:
    """Calls `use` on parts that together hold each distinct key once. `expected` estimates their total."""
    threads = min(threads, MOST_THREADS)
    # The index has runs x ranges entries, so beyond two billion keys the runs grow instead.
    run_keys = max(RUN_KEYS, expected // 2048)
    ranges = expected // run_keys + 1
    bounds = np.array([(at << 64) // ranges for at in range(ranges)], np.uint64)

    def sort(parts: list[Keys]) -> tuple[Keys, Counts]:
        keys = np.concatenate(parts)
        keys *= np.uint64(SCRAMBLE)
        keys.sort()
        starts = _starts(keys)
        return keys[starts], np.diff(starts, append=len(keys))

    runs = []  # where a run's keys and counts begin, and where each range begins in it
    for keys, counts in ordered_map(sort, _grouped(blocks, run_keys), threads):
        runs.append((file.tell(), file.tell() + keys.nbytes, np.append(keys.searchsorted(bounds), len(keys))))
        file.writelines([keys.data, counts.data])
    file.flush()

    def merge(number: int) -> Result:
        def read(column: int) -> bytes:
            spans = ((run[column], *run[2][number : number + 2]) for run in runs)
            return b"".join(
                os.pread(file.fileno(), 8 * (end - start), at + 8 * start) for at, start, end in spans
            )

        keys, counts = np.frombuffer(read(0), np.uint64), np.frombuffer(read(1), np.int64)
        order = keys.argsort(kind="stable")  # it merges the sorted stretches
        keys = keys[order]
        starts = _starts(keys)
        return use(keys[starts] * np.uint64(UNSCRAMBLE), np.add.reduceat(counts[order], starts))

    return ordered_map(merge, range(ranges), threads)


def _starts(keys: Keys) -> Counts:
    """Where each run of equal keys begins."""
    is_new = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=is_new[1:])
    return np.flatnonzero(is_new)


def _grouped(blocks: Iterable[Keys], least: int) -> Iterator[list[Keys]]:
    group: list[Keys] = []
    size = 0
    for block in blocks:
        group.append(block)
        if (size := size + len(block)) >= least:
            yield group
            group, size = [], 0
    if group:
        yield group

"""Turns events into one sequence for each key, by sorting them on disk.

Keys and items are numbered as they come, so an event is a small record. Each run of records is sorted by
group, and then each range of groups is gathered from all runs and sorted by time. Memory holds the distinct
keys and items, and a few runs or ranges.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from w2v.corpus.scratch import read_into, write_at
from w2v.corpus.spell import spell
from w2v.corpus.tables.cells import as_lines, is_empty
from w2v.corpus.tables.times import SortKeys
from w2v.corpus.tokenise import tokenise
from w2v.io.arrow import array_of, numbers_of
from w2v.parallel import ordered_map, thread_count
from w2v.words import Words, line_spans

EVENT = np.dtype([("group", np.int32), ("item", np.int32), ("time", np.float64), ("remainder", np.int16)])

# Sorting takes about 60 bytes for each event. These keep all threads together under 1 GB.
RUN_EVENTS = 1 << 21
RANGE_EVENTS = 1 << 19  # or one group, if that is larger
MOST_THREADS = 6

Records = NDArray[Any]  # of EVENT


class EventBlock(NamedTuple):
    """The events of one block, whose numbers refer to its own keys and items."""

    records: Records
    keys: Words
    items: Words
    skipped: int  # rows with an item, but no key or no time


def block_events(text: bytes, keys: pa.Array, times: SortKeys | None) -> EventBlock:
    """`text` has a line of items for each row."""
    items, _, ids = tokenise(text, "\n")
    is_item = ids != 0
    rows = np.cumsum(~is_item)[is_item]
    is_complete = ~is_empty(keys) if times is None else ~is_empty(keys) & ~np.isnan(times.rounded)
    is_kept = is_complete[rows]
    skipped, rows = len(np.unique(rows[~is_kept])), rows[is_kept]

    records, distinct = np.zeros(len(rows), EVENT), Words()
    if len(rows):
        groups = keys.take(array_of(rows)).dictionary_encode()
        lines = as_lines([groups.dictionary])
        distinct.add_spans(lines, line_spans(lines))
        records["group"], records["item"] = numbers_of(groups.indices), ids[is_item][is_kept]
        if times is not None:
            records["time"], records["remainder"] = times.rounded[rows], times.remainder[rows]
    return EventBlock(records, distinct, items, skipped)


class Grouper:
    """Groups come out in the order of their first events. Events with equal times keep their order."""

    def __init__(self, file: IO[bytes], threads: int) -> None:
        self.file, self.threads = file, min(thread_count(threads), MOST_THREADS)
        self.keys, self.items = Words(), Words()
        self.sizes = np.zeros(0, np.int64)  # of each group
        self.count = 0  # of events

    def add(self, events: EventBlock) -> None:
        records = events.records
        groups = self.keys.find_all(events.keys, add=True)
        if len(self.keys) > len(self.sizes):
            self.sizes.resize(len(self.keys) * 9 // 8, refcheck=False)
        self.sizes[groups] += np.bincount(records["group"], minlength=len(groups))
        records["group"] = groups[records["group"]]
        records["item"] = self.items.find_all(events.items, add=True)[records["item"]]
        write_at(self.file, EVENT.itemsize * self.count, records)
        self.count += len(records)

    def sequences(self) -> Iterator[tuple[bytes, bytes]]:
        """Blocks of lines, each with its keys as lines."""
        if not len(self.keys):
            return
        ends = np.cumsum(self.sizes[: len(self.keys)])
        total = self.count
        # The first group of each range, and the end of the last.
        bounds = np.unique([*np.searchsorted(ends, range(0, total, RANGE_EVENTS), side="right"), len(ends)])

        def sort_run(start: int) -> tuple[int, Records]:
            run = self._read(start, min(start + RUN_EVENTS, total))
            return start, run.take(_stable_order(run["group"]))

        places = []  # where each range starts in each run
        for start, run in ordered_map(sort_run, range(0, total, RUN_EVENTS), self.threads):
            write_at(self.file, EVENT.itemsize * start, run)
            places.append(start + np.searchsorted(run["group"], bounds))

        def spell_range(number: int) -> bytes:
            events = np.concatenate([self._read(run[number], run[number + 1]) for run in places])
            order = np.lexsort((events["remainder"], events["time"]))
            order = order[_stable_order(events["group"][order])]
            line_ends = np.cumsum(self.sizes[bounds[number] : bounds[number + 1]])
            return bytes(spell(np.insert(events["item"][order], line_ends, 0), self.items))

        texts = ordered_map(spell_range, range(len(bounds) - 1), self.threads)
        for text, (first, stop) in zip(texts, pairwise(bounds), strict=True):
            yield text, bytes(self.keys.joined(first, stop)).translate(bytes.maketrans(b" \t", b"__"))

    def _read(self, start: int, stop: int) -> Records:
        records = np.empty(stop - start, EVENT)
        read_into(self.file, EVENT.itemsize * start, records)
        return records


def _stable_order(groups: NDArray[np.int32]) -> NDArray[np.int64]:
    """A stable argsort, by the plain sort of (group, place), which NumPy does with vector instructions."""
    pairs = groups.astype(np.int64) << 32 | np.arange(len(groups))
    pairs.sort()
    return pairs & 0xFFFFFFFF

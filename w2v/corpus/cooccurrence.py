"""Counts how often words occur near each other, exactly and in bounded memory.

The counts are symmetric, so only the half with context <= word is made. Words are dealt into stripes. Each
batch of text gives a run of counts for each stripe, and the runs wait on disk until their stripe is merged.
"""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.neighbours import Places
from w2v.corpus.options import CorpusOptions
from w2v.corpus.prepare import Prepared
from w2v.events import Progress, Working
from w2v.io.outputs import scratch_file
from w2v.parallel import ordered_map, usable_cores

Result = TypeVar("Result")

STRIPE_WORDS = 1000  # their rows fit in one core's cache while GloVe trains on them
ID_BYTES = 8  # a token of a batch, and its place in the index
COUNT_BYTES = 64  # a count while its stripe is merged and used
LONGEST_BATCH = 1 << 30  # places are 32-bit


class Counts(NamedTuple):
    words: NDArray[np.int32]
    contexts: NDArray[np.int32]
    values: NDArray[np.float32]


def cooccurrences(
    corpus: Prepared,
    window: int,
    memory: int,
    use: Callable[[int, Counts], Result],
    options: CorpusOptions,
    progress: Progress,
) -> Iterator[Result]:
    """Calls `use` with each stripe's number and counts. A pair of words at distance d counts 1 / d."""
    ids, words = corpus.ids, len(corpus.vocabulary)
    threads = min(options.threads, usable_cores())
    # Half of the memory is for a batch, and half for the stripes in hand.
    batch = min(memory // 2 // ID_BYTES, LONGEST_BATCH)
    starts = range(0, ids.length, batch)
    most_counts = min(ids.length * window, len(starts) * words * words // 2)
    stripes = max(words // STRIPE_WORDS, most_counts * COUNT_BYTES * (threads + 1) // (memory // 2))
    stripes = min(stripes + 1, words - 1)

    def count(places: Places, stripe: int) -> Counts:
        return Counts(*places.count(np.arange(1 + stripe, words, stripes), window))

    def index(start: int) -> Places:
        end = min(start + batch, ids.length)
        return Places(
            ids.read(start - window - 1, end + window + 1), window + 1, window + 1 + end - start, words
        )

    def each_stripe(counts_of: Callable[[int], Counts]) -> Iterator[Result]:
        results = ordered_map(lambda stripe: use(stripe, counts_of(stripe)), range(stripes), threads)
        for done, result in enumerate(results, 1):
            yield result
            progress(Working("Counting pairs", done, stripes))

    if len(starts) == 1:
        yield from each_stripe(partial(count, index(0)))
        return
    with scratch_file(options.temp_dir) as file:
        ends = np.zeros(len(starts) * stripes + 1, np.int64)  # of the runs, batch by batch
        for number, start in enumerate(starts):
            runs = ordered_map(partial(count, index(start)), range(stripes), threads)
            for at, run in enumerate(runs, 1 + number * stripes):
                file.writelines(column.data for column in run)
                ends[at] = file.tell()
                progress(Working("Spilling pairs", at, len(ends) - 1))
        file.flush()

        def merge(stripe: int) -> Counts:
            spans = zip(ends[stripe:-1:stripes], ends[stripe + 1 :: stripes], strict=True)
            runs = (os.pread(file.fileno(), end - start, start) for start, end in spans)
            return _merged(np.hstack([np.frombuffer(run, np.int32).reshape(3, -1) for run in runs]))

        yield from each_stripe(merge)


def _merged(columns: NDArray[np.int32]) -> Counts:
    keys, places = np.unique(columns[0].astype(np.int64) << 32 | columns[1], return_inverse=True)
    sums = np.bincount(places, columns[2].view(np.float32))
    return Counts((keys >> 32).astype(np.int32), keys.astype(np.int32), sums.astype(np.float32))

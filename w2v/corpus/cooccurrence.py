"""Counts how often words occur near each other, exactly and in bounded memory.

The counts are symmetric, so only the half with context <= word is made. Words are dealt into stripes, which
are the parts of a `PairCounter` if the text takes more than one batch.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.neighbours import Places
from w2v.corpus.options import CorpusOptions
from w2v.corpus.pair_counter import PairCounter, pair_keys, split_keys
from w2v.corpus.prepare import Prepared
from w2v.events import Progress, Working
from w2v.io.outputs import scratch_file
from w2v.parallel import ordered_map, thread_count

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
    threads = thread_count(options.threads)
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
        counter = PairCounter(file, stripes, np.float32)

        def run_of(places: Places, stripe: int) -> NDArray[np.void]:
            pairs = count(places, stripe)
            return counter.entries(pair_keys(pairs.words, pairs.contexts), pairs.values)

        def merge(stripe: int) -> Counts:
            keys, sums = counter.merge(stripe)
            order = keys.argsort()
            rows, contexts = (column.astype(np.int32) for column in split_keys(keys[order]))
            return Counts(rows, contexts, sums[order].astype(np.float32))

        for number, start in enumerate(starts):
            runs = ordered_map(partial(run_of, index(start)), range(stripes), threads)
            for done, run in enumerate(runs, 1 + number * stripes):
                counter.add(run)
                progress(Working("Spilling pairs", done, len(starts) * stripes))
        yield from each_stripe(merge)

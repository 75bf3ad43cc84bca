"""The exact top-k search by cosine, in blocks that fit the cache."""

import math
from collections.abc import Callable
from typing import NamedTuple, Protocol, Self

import numpy as np

from w2v.arrays import Floats, Numbers, Selection, slices
from w2v.limits import check_choice, check_range
from w2v.parallel import one_blas_thread, ordered_map, thread_count
from w2v.vectors.search.terms import Terms
from w2v.vectors.search.topk import TopK, unpack
from w2v.vectors.storage.table import Table, normalise_rows

BLOCK_VALUES = 1 << 19  # of the table at a time; with fewer, one query's threads mostly wait for the GIL
QUERY_BLOCK = 1024  # queries that share one reading of each block
BLOCK_ROWS = 512  # so the scores of a block of queries take 2 MB
FEW_QUERIES = 64  # below this, blocks grow, or calling NumPy would cost more than the products
JOB_WORK = 1 << 33  # multiply-adds: a fraction of a second, so that Ctrl-C is prompt
LEAST_SHARED_WORK = 1 << 20  # less than this is done before threads could start


class Found(NamedTuple):
    """A line per query, best first. Where candidates ran out, the row is -1 and the score is -inf."""

    rows: Numbers
    scores: Floats


class Searchable(Protocol):
    """What the search needs of a Table."""

    @property
    def size(self) -> int: ...
    def __len__(self) -> int: ...
    def __getitem__(self, rows: Selection) -> Self: ...
    def normalised(self) -> Floats: ...


def search(
    table: Searchable,
    queries: Floats,
    top: int,
    *,
    candidates: Numbers | None = None,
    excluded: Numbers | None = None,
    penalties: Floats | None = None,
) -> Found:
    """The rows with the highest cosine to each query, less the row's penalty.

    `candidates` must be rising. `excluded` has a line for each query, padded with -1.
    """
    queries = normalise_rows(queries)

    def offer(best: TopK, lines: slice, block: Floats, rows: Numbers) -> None:
        scores = queries[lines] @ block.T
        if penalties is not None:
            scores -= penalties[rows]
        best.offer(scores, rows)

    if excluded is None:
        excluded = np.zeros((len(queries), 0), np.int64)
    products = min(len(queries), QUERY_BLOCK)
    return _scan(table, candidates, excluded, top, offer, query_block=QUERY_BLOCK, products=products)


def search_combined(
    terms: Terms, plus: Numbers, minus: Numbers, top: int, method: str, candidates: Numbers | None = None
) -> Found:
    """Query q is the terms plus[q] less minus[q], which are padded with -1 and never offered.

    "add" scores the cosine to the sum of the unit vectors. "mul" is 3CosMul (Levy and Goldberg, 2014).
    """
    check_choice("method", method, ("add", "mul"))
    table, used = terms.table, np.hstack([plus, minus])
    # Each distinct term gets a place in `vectors`. The padding sorts first, and keeps the place -1.
    distinct, places = np.unique(np.append(-1, used), return_inverse=True)
    places = places[1:].reshape(used.shape) - 1
    plus_places, minus_places = map(np.ascontiguousarray, np.hsplit(places, [plus.shape[1]]))
    vectors = terms[distinct[1:]].normalised()
    with_zeros_last = np.vstack([vectors, np.zeros((1, table.size), np.float32)])
    sums = np.zeros((len(used), table.size), np.float32)
    for column in plus_places.T:
        sums += with_zeros_last[column]
    for column in minus_places.T:
        sums -= with_zeros_last[column]
    if method == "add" and 2 * len(vectors) > len(used):
        return search(table, sums, top, candidates=candidates, excluded=used)

    # Many queries over few words, as in the analogy test: multiply each word once, and combine.
    def offer(best: TopK, lines: slice, block: Floats, rows: Numbers) -> None:
        cosines = vectors @ block.T
        if method == "mul":
            cosines = (cosines + 1) / 2
        best.offer_combined(cosines, rows, plus_places, minus_places, method == "mul")

    found = _scan(table, candidates, used, top, offer, query_block=len(used), products=len(vectors))
    if method == "add":
        norms = Table.of(sums).norms[:, None]
        np.divide(found.scores, np.where(norms > 1e-6, norms, 1), out=found.scores)
    return found


def _scan(
    table: Searchable,
    candidates: Numbers | None,
    excluded: Numbers,
    top: int,
    offer: Callable[[TopK, slice, Floats, Numbers], None],
    *,
    query_block: int,
    products: int,
) -> Found:
    """Shows every candidate to `offer`, for each block of queries, which costs `products` dot products."""
    check_range("top", top, 1)
    rows = np.arange(len(table)) if candidates is None else candidates
    count, top = len(excluded), max(min(top, len(rows)), 1)
    keys = np.zeros((count, top), np.uint64)
    if not count:
        return Found(*unpack(keys))
    step = min(BLOCK_VALUES // table.size, BLOCK_ROWS * max(FEW_QUERIES // count, 1))
    query_blocks = slices(count, query_block)
    # The rows are cut into shares, enough to give every thread a job and to keep each job short.
    work = products * len(rows) * table.size
    threads = thread_count() if work * len(query_blocks) >= LEAST_SHARED_WORK else 1
    shares = np.array_split(rows, max(math.ceil(threads / len(query_blocks)), work // JOB_WORK))
    jobs = ((lines, share) for lines in query_blocks for share in shares)

    def run(job: tuple[slice, Numbers]) -> tuple[slice, TopK]:
        lines, share = job
        best = TopK(excluded[lines], top)
        for start in range(0, len(share), step):
            block = share[start : start + step]
            offer(best, lines, table[block].normalised(), block)
        return lines, best

    with one_blas_thread():
        for lines, best in ordered_map(run, jobs, threads):
            merged = np.sort(np.hstack([keys[lines], best.keys]))
            keys[lines] = np.flip(merged[:, -top:], axis=1)
    return Found(*unpack(keys))

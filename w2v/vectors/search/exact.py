"""The one top-k search: exact, by cosine, in blocks that fit the cache."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, NamedTuple, Protocol, Self

import numpy as np
from threadpoolctl import ThreadpoolController

from w2v.limits import check_choice, check_range
from w2v.parallel import ordered_map, usable_cores
from w2v.vectors.search.terms import Terms
from w2v.vectors.search.topk import TopK, unpack
from w2v.vectors.storage.table import Floats, Numbers, Selection, Table, normalise_rows

BLOCK_VALUES = 1 << 17  # of the table, at a time
BLOCK_ROWS = 512
QUERY_BLOCK = 1024
JOB_WORK = 1 << 33  # multiply-adds: a fraction of a second, so that Ctrl-C is prompt


class Found(NamedTuple):
    """A line per query, best first. Where candidates ran out, the row is -1."""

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
    """The rows with the highest cosine to each query, less the row's penalty. `candidates` must be rising."""
    units = normalise_rows(queries)

    def offer(best: TopK, chosen: slice, block: Floats, rows: Numbers) -> None:
        scores = units[chosen] @ block.T
        if penalties is not None:
            scores -= penalties[rows]
        best.offer(scores, rows)

    if excluded is None:
        excluded = np.zeros((len(units), 0), np.int64)
    return _scan(table, candidates, excluded, top, offer, QUERY_BLOCK)


def search_combined(
    terms: Terms, plus: Numbers, minus: Numbers, top: int, method: str, candidates: Numbers | None = None
) -> Found:
    """Query q is the terms plus[q] less minus[q], which are padded with -1 and never offered.

    "add" scores the cosine to the sum of the unit vectors. "mul" is 3CosMul (Levy and Goldberg, 2014).
    """
    check_choice("method", method, ("add", "mul"))
    table, used = terms.table, np.hstack([plus, minus])
    distinct, lines = np.unique(np.append(-1, used), return_inverse=True)
    lines = lines[1:].reshape(used.shape) - 1
    units = terms[distinct[1:]].normalised()
    padded = np.vstack([units, np.zeros((1, table.size), np.float32)])
    sums = np.zeros((len(used), table.size), np.float32)
    for at, column in enumerate(lines.T):
        (np.add if at < plus.shape[1] else np.subtract)(sums, padded[column], out=sums)
    if method == "add" and 2 * len(units) > len(used):
        return search(table, sums, top, candidates=candidates, excluded=used)

    # Many queries over few words, as in the analogy test: multiply each word once, and combine.
    up, down = map(np.ascontiguousarray, np.hsplit(lines, [plus.shape[1]]))

    def offer(best: TopK, chosen: slice, block: Floats, rows: Numbers) -> None:
        cosines = units @ block.T
        if method == "mul":
            cosines = (cosines + 1) / 2
        best.offer_combined(cosines, rows, up, down, method == "mul")

    found = _scan(table, candidates, used, top, offer, len(used), len(units))
    if method == "add":
        lengths = Table.of(sums).norms[:, None]
        np.divide(found.scores, np.where(lengths > 1e-6, lengths, 1), out=found.scores)
    return found


def one_blas_thread() -> AbstractContextManager[Any]:
    """Products on threads of our own keep each block in one core's cache."""
    limit: AbstractContextManager[Any] = _controller().limit(limits=1, user_api="blas")
    return limit


_controller = cache(ThreadpoolController)


def _scan(
    table: Searchable,
    candidates: Numbers | None,
    excluded: Numbers,
    top: int,
    offer: Callable[[TopK, slice, Floats, Numbers], None],
    query_block: int,
    products: int | None = None,
) -> Found:
    """Shows every candidate to `offer`, for each block of queries, which costs `products` dot products."""
    check_range("top", top, 1)
    rows = np.arange(len(table)) if candidates is None else candidates
    count, top = len(excluded), max(min(top, len(rows)), 1)
    keys = np.zeros((count, top), np.uint64)
    if not count:
        return Found(*unpack(keys))
    step = min(BLOCK_VALUES // table.size, BLOCK_ROWS * max(64 // count, 1))
    work = (products or min(count, query_block)) * len(rows) * table.size
    starts = range(0, count, query_block)
    ranges = np.array_split(rows, max(-(-usable_cores() // len(starts)), work // JOB_WORK))

    def run(job: tuple[int, Numbers]) -> tuple[slice, TopK]:
        chosen, mine = slice(job[0], job[0] + query_block), job[1]
        best = TopK(excluded[chosen], top)
        for at in range(0, len(mine), step):
            offer(best, chosen, table[mine[at : at + step]].normalised(), mine[at : at + step])
        return chosen, best

    with one_blas_thread():
        for chosen, best in ordered_map(run, ((start, mine) for start in starts for mine in ranges)):
            keys[chosen] = np.sort(np.hstack([keys[chosen], best.keys]))[:, : -top - 1 : -1]
    return Found(*unpack(keys))

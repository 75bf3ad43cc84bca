"""The nearest documents by the word mover's distance (Kusner et al., 2015), exactly.

A text is its words' shares, and moving a share costs the distance between the two words' vectors at length 1.
Every document gets a quick lower bound, and POT solves only those that could still be among the nearest.
"""

import heapq
import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Numbers
from w2v.errors import InputError, option
from w2v.parallel import one_blas_thread, ordered_map
from w2v.ragged import Ragged
from w2v.transform.document_search.bounds import LANES, lower_bounds
from w2v.vectors.search.terms import Terms

BLOCK_TOKENS = 1 << 19  # their distinct words are few enough for a table of costs, and each is used often
MOST_WORDS = 10_000  # distinct ones in a text, as in a novel: the costs between two such take 800 MB
ROUNDING = 1e-5  # more than the error of a squared distance in float32, which must not lift a bound
SOLVED_TOGETHER = 8  # documents for a thread at a time: a few milliseconds

Value = TypeVar("Value", np.float32, np.float64)


class Histogram(NamedTuple):
    words: Numbers  # rising
    shares: Doubles


class Block(NamedTuple):
    """Document d has the words words[places[starts[d]:starts[d + 1]]], with their `counts`."""

    words: Numbers  # rising
    places: NDArray[np.int32]
    counts: NDArray[np.int32]
    starts: Numbers

    @classmethod
    def of(cls, bags: Ragged) -> Self:
        entries, counts = np.unique(bags.owners << 32 | bags.items, return_counts=True)
        words, places = np.unique(entries & 0xFFFFFFFF, return_inverse=True)
        starts = np.searchsorted(entries, np.arange(len(bags) + 1) << 32)
        if (longest := np.diff(starts).max()) > MOST_WORDS:
            raise InputError(
                f"a text has {longest:,} distinct words, and the limit of {option('method', 'wmd')} is "
                f"{MOST_WORDS:,}; split it, or use {option('method', 'sif')}"
            )
        return cls(words, places.astype(np.int32), counts.astype(np.int32), starts)

    def histogram(self, document: int) -> Histogram:
        entries = slice(self.starts[document], self.starts[document + 1])
        return Histogram(self.words[self.places[entries]], self.counts[entries] / self.counts[entries].sum())


class WordMovers:
    """The documents of `batches`, numbered from 0."""

    def __init__(self, terms: Terms, batches: Iterable[Ragged]) -> None:
        self._terms, self._blocks = terms, [Block.of(bags) for bags in _regrouped(batches)]
        self._firsts = np.cumsum([0, *(len(block.starts) - 1 for block in self._blocks)]).tolist()

    def search(self, queries: Ragged, top: int) -> Iterator[list[tuple[int, float]]]:
        """For each query, the nearest documents with their distances. Ties go to the earlier document."""
        block = Block.of(queries)
        for query in range(len(queries)):
            yield self._nearest(block.histogram(query), top)

    def like(self, document: int, top: int) -> list[tuple[int, float]]:
        return self._nearest(self._histogram(document), top, excluded=document)

    def _nearest(self, query: Histogram, top: int, excluded: int | None = None) -> list[tuple[int, float]]:
        if not len(query.words):
            return []
        best: list[tuple[float, int]] = []  # negated, so that the heap's first is the worst
        limit = np.inf

        def solve(documents: list[int]) -> list[tuple[float, int]]:
            return [(-self._distance(query, self._histogram(each)), -each) for each in documents]

        def promising() -> Iterator[list[int]]:
            order = np.argsort(bounds)
            for start in range(0, len(order), SOLVED_TOGETHER):
                some = order[start : start + SOLVED_TOGETHER]
                if not len(some := some[bounds[some] < limit]):
                    return
                yield some.tolist()

        with one_blas_thread():
            bounds = np.concatenate(list(ordered_map(partial(self._bounds, query), self._blocks)))
            if excluded is not None:
                bounds[excluded] = np.inf
            for solved in ordered_map(solve, promising()):
                for candidate in solved:
                    (heapq.heappush if len(best) < top else heapq.heappushpop)(best, candidate)
                if len(best) == top:
                    limit = -best[0][0]
        return [(-document, -distance) for distance, document in sorted(best, reverse=True)]

    def _bounds(self, query: Histogram, block: Block) -> Doubles:
        padding = -len(query.words) % LANES
        targets = np.pad(self._terms[query.words].normalised(), ((0, padding), (0, 0)))
        costs = _distances(self._terms[block.words].normalised(), targets)
        _, shared, own_columns = np.intersect1d(block.words, query.words, True, return_indices=True)
        columns = np.full(len(block.words), -1)
        columns[shared] = own_columns
        shares = np.pad(query.shares, (0, padding))
        bounds = lower_bounds(costs, columns, shares, block.places, block.counts, block.starts)
        # An error e in a square is at most sqrt(e) in a distance, and the shares add up to 1.
        return bounds - math.sqrt(ROUNDING)

    def _distance(self, first: Histogram, second: Histogram) -> float:
        from ot import emd  # it takes seconds

        _, in_first, in_second = np.intersect1d(first.words, second.words, True, return_indices=True)
        staying = np.minimum(first.shares[in_first], second.shares[in_second])
        (sources, supply), (targets, demand) = (
            _without(first, in_first, staying),
            _without(second, in_second, staying),
        )
        if not len(supply) or not len(demand):
            return 0.0
        costs = _distances(
            *(self._terms[words].normalised().astype(np.float64) for words in (sources, targets))
        )
        # The simplex method ends by itself, and a limit on its steps would make the answer inexact.
        plan = emd(supply, demand, costs, numItermax=2**62, center_dual=False, check_marginals=False)
        return float(np.vdot(plan, costs))

    def _histogram(self, document: int) -> Histogram:
        number = bisect_right(self._firsts, document) - 1
        return self._blocks[number].histogram(document - self._firsts[number])


def _without(histogram: Histogram, places: Numbers, amounts: Doubles) -> Histogram:
    shares = histogram.shares.copy()
    shares[places] -= amounts
    return Histogram(histogram.words[shares > 0], shares[shares > 0])


def _distances(first: NDArray[Value], second: NDArray[Value]) -> NDArray[Value]:
    """Between each row of one and each of the other: |a - b|^2 = |a|^2 + |b|^2 - 2 a.b."""
    squares: NDArray[Value] = first @ (-2 * second.T)
    squares += np.einsum("ij,ij->i", first, first)[:, None]
    squares += np.einsum("ij,ij->i", second, second)
    np.sqrt(np.maximum(squares, 0, out=squares), out=squares)
    return squares


def _regrouped(batches: Iterable[Ragged]) -> Iterator[Ragged]:
    waiting: list[Ragged] = []
    tokens = 0
    for bags in batches:
        if tokens >= BLOCK_TOKENS:
            yield Ragged.concatenate(waiting)
            waiting, tokens = [], 0
        waiting.append(bags)
        tokens += len(bags.items)
    yield Ragged.concatenate(waiting)

"""Answers in batches, for any number of queries: of sums of terms, and of the rows themselves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from w2v.arrays import Floats, Mask, Numbers, slices
from w2v.errors import SettingError, UnknownWordError, option
from w2v.limits import check_range
from w2v.parallel import ahead, ordered_map, thread_count
from w2v.vectors.search.approximate import InvertedFile, check_installed
from w2v.vectors.search.exact import JOB_WORK, Found, search, search_combined
from w2v.vectors.search.queries import Query, padded
from w2v.vectors.search.terms import Terms
from w2v.vectors.storage.table import Table
from w2v.words import Words

DEFAULT_RECALL = 0.95
BATCH_QUERIES = 8192  # enough for the reading of the table to be a small part of a search
BATCH_ANSWERS = 100 * BATCH_QUERIES  # about 100 MB as Python objects
INDEXED_ANSWERS = 1 << 24  # 200 MB as arrays. An index is faster the more queries share each cell.


class Neighbour(NamedTuple):
    word: str
    score: float


def named(found: Found, words: Words) -> list[list[Neighbour]]:
    rows, scores = found.rows.ravel().tolist(), found.scores.ravel().tolist()
    flat = list(map(Neighbour._make, zip(map(words.__getitem__, rows), scores, strict=True)))
    top, counts = found.rows.shape[1], (found.rows >= 0).sum(axis=1).tolist()
    return [flat[line * top : line * top + count] for line, count in enumerate(counts)]


def search_queries(
    terms: Terms, queries: Sequence[Query], top: int, method: str, candidates: Numbers | None
) -> Iterator[Found]:
    """The answers to parsed queries, in order, with bounded memory."""

    def answer(batch: slice) -> Found:
        plus, minus = map(padded, zip(*queries[batch], strict=True))
        used = np.hstack([plus, minus])
        is_nonzero = used >= 0
        is_nonzero[is_nonzero] = terms[used[is_nonzero]].norms > 0
        found = search_combined(terms, plus, minus, top, method, candidates)
        return only_answering(found, np.count_nonzero(is_nonzero, axis=1) > 0)

    batches = _batches(len(queries), min(top, len(terms.table)))
    return _searched_ahead(map(answer, batches), batches, terms.table)


def only_answering(found: Found, has_direction: Mask) -> Found:
    """A query of zeros, such as an empty document, has no neighbours: all rows would tie at 0."""
    found.rows[~has_direction], found.scores[~has_direction] = -1, -np.inf
    return found


def check_min_score(min_score: float | None) -> None:
    if min_score is not None:
        check_range("min_score", min_score, -1.0, 1.0)


def with_min_score(found: Found, min_score: float | None) -> Found:
    """A score is printed with six decimals, and one that is printed as `min_score` is kept."""
    return found if min_score is None else _keep(found, found.scores >= min_score - 5e-7)


@dataclass(frozen=True, kw_only=True)
class NeighbourSettings:
    top: int = 10
    min_score: float | None = None
    mutual: bool = False
    approximate: bool = False
    recall: float | None = None

    def __post_init__(self) -> None:
        check_range("top", self.top, 1)
        check_min_score(self.min_score)
        if self.recall is not None:
            check_range("recall", self.recall, 0.0, 1.0)
            if not self.approximate:
                raise SettingError(f"{option('recall')} goes with {option('approximate', True)}")
        if self.approximate:
            check_installed()


class NeighbourSearch:
    """Finds the neighbours of rows. `everyone` lists the rows that are words, and `candidates` those of them
    that may be answers."""

    def __init__(
        self, table: Table, everyone: Numbers, candidates: Numbers, settings: NeighbourSettings
    ) -> None:
        self.table, self.everyone, self.candidates, self.settings = table, everyone, candidates, settings
        self.recall: float | None = None  # the lowest that an index measured; None while all was exact

    def __call__(self, rows: Numbers) -> Iterator[Found]:
        """A line for each row, in batches."""
        batches = self._mutual(rows) if self.settings.mutual else self._nearest(rows, self.candidates)
        return (with_min_score(found, self.settings.min_score) for found in batches)

    def _nearest(self, rows: Numbers, candidates: Numbers) -> Iterator[Found]:
        top, queries, itself = min(self.settings.top, len(self.table)), self.table[rows], rows[:, None]

        def exact(batch: slice) -> Found:
            asked = queries[batch]
            found = search(self.table, asked.values(), top, candidates=candidates, excluded=itself[batch])
            return only_answering(found, asked.norms > 0)

        index = None
        if self.settings.approximate:
            recall = DEFAULT_RECALL if self.settings.recall is None else self.settings.recall
            index = InvertedFile.tuned(
                self.table, queries, top, recall, candidates=candidates, excluded=itself
            )
        if index is None:
            batches = _batches(len(rows), top)
            yield from _searched_ahead(map(exact, batches), batches, self.table)
            return
        self.recall = index.recall if self.recall is None else min(self.recall, index.recall)
        for batch in slices(len(rows), INDEXED_ANSWERS // top):
            asked = queries[batch]
            yield from _split(only_answering(index.search(asked, itself[batch]), asked.norms > 0))

    def _mutual(self, rows: Numbers) -> Iterator[Found]:
        """Keeps an answer only if the query is in turn among the answer's nearest words."""
        if not len(rows):
            return
        forward = join_found(self._nearest(rows, self.candidates))
        if np.array_equal(rows, self.everyone) and np.array_equal(self.candidates, self.everyone):
            answers, backward = rows, forward
        elif len(answers := np.unique(forward.rows[forward.rows >= 0])):
            backward = join_found(self._nearest(answers, self.everyone))
        else:
            yield forward
            return
        links = np.sort(_links(answers[:, None], backward.rows), axis=None)

        def keep_linked(batch: slice) -> Found:
            found = Found(forward.rows[batch], forward.scores[batch])
            wanted = _links(found.rows, rows[batch, None])
            places = np.minimum(links.searchsorted(wanted), len(links) - 1)
            return _keep(found, (links[places] == wanted) & (found.rows >= 0))

        yield from ordered_map(keep_linked, _batches(*forward.rows.shape))


@dataclass(frozen=True, eq=False)
class Neighbours(Mapping[str, list[Neighbour]]):
    """A mapping from words to their neighbours, which are held as arrays.

    Line i of `rows` and `scores` belongs to the word in row `queries[i]`. It has the best neighbour first,
    and is filled up with -1 and -inf. `recall` is what an approximate search measured, or None if exact.
    """

    words: Words
    queries: Numbers
    rows: Numbers
    scores: Floats
    recall: float | None

    def __len__(self) -> int:
        return len(self.queries)

    def __iter__(self) -> Iterator[str]:
        return map(self.words.__getitem__, self.queries.tolist())

    def __getitem__(self, word: str) -> list[Neighbour]:
        row = self.words.find(word)
        if row < 0 or (line := self._lines[row]) < 0:
            raise UnknownWordError(word)
        return named(Found(self.rows[line, None], self.scores[line, None]), self.words)[0]

    def __repr__(self) -> str:
        return f"<Neighbours of {len(self):,} words>"

    @cached_property
    def _lines(self) -> Numbers:
        lines = np.full(len(self.words), -1)
        lines[self.queries] = np.arange(len(self))
        return lines


def join_found(batches: Iterable[Found]) -> Found:
    if not (parts := list(batches)):
        return Found(np.zeros((0, 1), np.int64), np.zeros((0, 1), np.float32))
    rows, scores = zip(*parts, strict=True)
    return Found(np.concatenate(rows), np.concatenate(scores))


def _links(starts: Numbers, ends: Numbers) -> Numbers:
    """One number for each pair of rows."""
    return starts << 32 | ends


def _keep(found: Found, is_kept: Mask) -> Found:
    """The kept answers move to the front of their line."""
    order = np.argsort(~is_kept, axis=1, kind="stable")
    rows, scores = np.where(is_kept, found.rows, -1), np.where(is_kept, found.scores, -np.inf)
    return Found(np.take_along_axis(rows, order, axis=1), np.take_along_axis(scores, order, axis=1))


def _batches(queries: int, top: int) -> list[slice]:
    return slices(queries, min(BATCH_QUERIES, BATCH_ANSWERS // max(top, 1)))


def _split(found: Found) -> Iterator[Found]:
    return (Found(found.rows[batch], found.scores[batch]) for batch in _batches(*found.rows.shape))


def _searched_ahead(found: Iterator[Found], batches: list[slice], table: Table) -> Iterator[Found]:
    """Searches for the next batch while the caller uses this one. A search on another thread cannot be
    interrupted, so only those of one short job for each thread go there."""
    if len(batches) > 1 and batches[0].stop * len(table) * table.size < JOB_WORK * thread_count():
        return ahead(found)
    return found

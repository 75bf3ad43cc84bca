"""Words with their vectors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike

from w2v.arrays import Floats, Numbers
from w2v.errors import InputError, UnknownWordError
from w2v.io.inputs import PathLike
from w2v.io.lines import split_words
from w2v.parallel import thread_limit
from w2v.vectors.formats.reading import read_vectors
from w2v.vectors.formats.writing import write_vectors
from w2v.vectors.gensim_names import missing_attribute
from w2v.vectors.search.exact import search
from w2v.vectors.search.lookup import Lookup, as_words
from w2v.vectors.search.neighbours import (
    Neighbour,
    Neighbours,
    NeighbourSearch,
    NeighbourSettings,
    check_min_score,
    join_found,
    named,
    only_answering,
    search_queries,
    with_min_score,
)
from w2v.vectors.search.queries import Query, parse_analogy, parse_sum
from w2v.vectors.search.terms import Match, Terms
from w2v.vectors.storage.table import Table
from w2v.vectors.subwords import Subwords
from w2v.words import END_OF_LINE, Words, as_word

# Arrays with their number of dimensions, by which a type checker tells one query from many.
OneVector: TypeAlias = np.ndarray[tuple[int], np.dtype[Any]] | list[float]
ManyVectors: TypeAlias = np.ndarray[tuple[int, int], np.dtype[Any]] | list[list[float]]


class Vectors:
    """A read-only mapping from words to vectors.

    `v[word]`, `index` and `in` need the exact spelling. Queries also match across Unicode forms and, with a
    warning, across letter case. With `subwords`, queries and `v[word]` answer for words that are not `in` it.
    `counts` says how often each word occurred in training. Files do not hold it, so theirs is None.
    """

    def __init__(
        self,
        words: Sequence[str],
        matrix: ArrayLike | Table,
        subwords: Subwords | None = None,
        *,
        counts: ArrayLike | None = None,
    ) -> None:
        if not isinstance(matrix, Table):
            matrix = np.array(matrix, np.float32, order="C")
            if matrix.ndim != 2 or not matrix.size:
                raise InputError(f"expected a matrix with a row for each word, not the shape {matrix.shape}")
            matrix = Table.of(matrix)
        self.words, self.table = words if isinstance(words, Words) else Words(words), matrix
        if not len(words) == len(self.words) == len(matrix):
            raise InputError(f"{len(matrix)} rows for {len(words)} words, {len(self.words)} of them distinct")
        if (row := matrix.first_not_finite()) is not None:
            raise InputError(f"the vector of {self.words[row]!r} is not finite")
        self.lookup, self.subwords = Lookup(self.words), subwords
        self.counts: Numbers | None = None if counts is None else np.array(counts, np.int64)
        if self.counts is not None and self.counts.shape != (len(self),):
            raise InputError(f"counts of the shape {self.counts.shape} for {len(self):,} words")

    @property
    def size(self) -> int:
        return self.table.size

    @cached_property
    def matrix(self) -> Floats:
        """A row for each word. For a mapped file, the first use copies them into memory."""
        return self.table.matrix()

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        if isinstance(word, int | np.integer):
            raise _not_a_word(word)
        return word in self.words

    @overload
    def __getitem__(self, key: str) -> np.ndarray[tuple[int], np.dtype[np.float32]]: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: Iterable[str]) -> np.ndarray[tuple[int, int], np.dtype[np.float32]]: ...
    def __getitem__(self, key: str | Iterable[str]) -> Floats:
        """A word's vector, or a matrix with a row for each of several words."""
        if isinstance(key, str):
            row = self.words.find(key)
            return self.table.row(row) if row >= 0 else self[[key]].reshape(self.size)
        if not isinstance(key, Iterable):
            raise _not_a_word(key)
        terms, words = self.terms("exact"), list(key)
        numbers = [terms.find(word) for word in words]
        if -1 in numbers:
            raise UnknownWordError(words[numbers.index(-1)])
        return terms[np.array(numbers, np.int64)].values()

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words of size {self.size}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a deep copy leaves out the caches."""
        return partial(type(self), counts=self.counts), (self.words, self.table, self.subwords)

    if not TYPE_CHECKING:  # or a type checker would accept any attribute

        def __getattr__(self, name):
            raise missing_attribute(name, self)

    def index(self, word: str) -> int:
        """The word's place in `words`, which is its row in `matrix`."""
        if (row := self.words.find(word)) < 0:
            raise UnknownWordError(word)
        return row

    def save(
        self, path: PathLike, format: str | None = None, *, dtype: str = "float32", threads: int | None = None
    ) -> None:
        """Writes the format that is named, or else the one of the suffix; see docs/formats.md."""
        with thread_limit(threads):
            write_vectors(path, self.words, self.table, format, dtype)

    def similarity(self, first: str, second: str) -> float:
        """The cosine of two words."""
        a, b = self._normalised([first, second])
        return float(a @ b)

    def odd_one_out(self, words: str | Iterable[str]) -> str:
        """The word that fits the others least: the one with the lowest cosine to the mean of all."""
        words = split_words(words) if isinstance(words, str) else list(words)
        if len(words) < 3:
            raise InputError(f"an odd one out needs at least three words, not {len(words)}")
        normalised = self._normalised(words)
        return words[int(np.argmin(normalised @ normalised.mean(axis=0)))]

    @overload
    def nearest(
        self,
        query: list[str] | tuple[str, ...] | ManyVectors,
        top: int = 10,
        *,
        among: Iterable[str] | None = None,
        min_score: float | None = None,
        threads: int | None = None,
    ) -> list[list[Neighbour]]: ...
    @overload
    def nearest(
        self,
        query: str | int | OneVector,
        top: int = 10,
        *,
        among: Iterable[str] | None = None,
        min_score: float | None = None,
        threads: int | None = None,
    ) -> list[Neighbour]: ...
    def nearest(
        self,
        query: Iterable[Any] | int,
        top: int = 10,
        *,
        among: Iterable[str] | None = None,
        min_score: float | None = None,
        threads: int | None = None,
    ) -> list[Neighbour] | list[list[Neighbour]]:
        """The words closest by cosine to a vector, a word, or a sum such as "czech currency".

        A list of queries, or a matrix of vectors, is searched in one pass and gives a list for each.
        """
        check_min_score(min_score)
        queries, is_single = self._as_batch(query)
        candidates = self.candidates(among)
        with thread_limit(threads):
            if isinstance(queries, np.ndarray):
                found = search(self.table, queries, top, candidates=candidates)
                found = only_answering(found, np.any(queries, axis=1))
                answers = named(with_min_score(found, min_score), self.words)
            else:
                terms = self.terms()
                parsed = [parse_sum(text, terms) for text in queries]
                terms.report_case_matches()
                answers = list(self.answer(terms, parsed, top, "add", candidates, min_score))
        return answers[0] if is_single else answers

    @overload
    def analogy(  # type: ignore[overload-overlap]
        self,
        query: str,
        top: int = 10,
        *,
        method: str = "add",
        among: Iterable[str] | None = None,
        threads: int | None = None,
    ) -> list[Neighbour]: ...
    @overload
    def analogy(
        self,
        query: Iterable[str | Sequence[str]],
        top: int = 10,
        *,
        method: str = "add",
        among: Iterable[str] | None = None,
        threads: int | None = None,
    ) -> list[list[Neighbour]]: ...
    def analogy(
        self,
        query: str | Iterable[str | Sequence[str]],
        top: int = 10,
        *,
        method: str = "add",
        among: Iterable[str] | None = None,
        threads: int | None = None,
    ) -> list[Neighbour] | list[list[Neighbour]]:
        """Completes "france paris italy", or "paris - france + italy". The method is "add" or "mul".

        A list of such queries, or of triples of words, is searched in one pass and gives a list for each.
        """
        terms = self.terms()
        queries = [parse_analogy(text, terms) for text in ([query] if isinstance(query, str) else query)]
        terms.report_case_matches()
        with thread_limit(threads):
            answers = list(self.answer(terms, queries, top, method, self.candidates(among)))
        return answers[0] if isinstance(query, str) else answers

    def neighbours(
        self,
        words: Iterable[str] | None = None,
        top: int = 10,
        *,
        among: Iterable[str] | None = None,
        min_score: float | None = None,
        mutual: bool = False,
        approximate: bool = False,
        recall: float | None = None,
        threads: int | None = None,
    ) -> Neighbours:
        """The nearest words of every word, or of each of `words`.

        `mutual` keeps a neighbour only if the word is in turn among that neighbour's `top` nearest.
        `approximate` builds an index where that saves time, and finds the share `recall` of the true
        neighbours: 0.95 by default.
        """
        settings = NeighbourSettings(
            top=top, min_score=min_score, mutual=mutual, approximate=approximate, recall=recall
        )
        rows = everyone = self.candidates()
        if words is not None:
            terms = self.terms()
            asked = [words] if isinstance(words, str) else as_words(words, "words")
            distinct = dict.fromkeys(map(terms.require_row, asked))
            rows = np.array(list(distinct), np.int64)
            terms.report_case_matches()
        find = NeighbourSearch(self.table, everyone, self.candidates(among), settings)
        with thread_limit(threads):
            found = join_found(find(rows))
        return Neighbours(self.words, rows, found.rows, found.scores, find.recall)

    def terms(self, match: Match = "usual") -> Terms:
        return Terms(self.table, self.lookup, self.subwords, match)

    def candidates(self, among: Iterable[str] | None = None) -> Numbers:
        """The rows that may be answers: those of `among`, or else all but </s>."""
        if among is None:
            return np.flatnonzero(np.arange(len(self)) != self.words.find(END_OF_LINE))
        return self.lookup.find_listed(among)

    def answer(
        self,
        terms: Terms,
        queries: Sequence[Query],
        top: int,
        method: str,
        candidates: Numbers | None,
        min_score: float | None = None,
    ) -> Iterator[list[Neighbour]]:
        """The answers to parsed queries, in order, with bounded memory."""
        for found in search_queries(terms, queries, top, method, candidates):
            yield from named(with_min_score(found, min_score), self.words)

    def _normalised(self, words: list[str]) -> Floats:
        terms = self.terms()
        numbers = np.array([terms.require(as_word(word)) for word in words])
        terms.report_case_matches()
        return terms[numbers].normalised()

    def _as_batch(self, query: Iterable[Any] | int) -> tuple[list[str] | Floats, bool]:
        """The texts or the matrix that `nearest` was given, and whether that was a single query."""
        if isinstance(query, str | int | np.integer):
            return [as_word(query)], True
        if not (isinstance(query, np.ndarray) and query.dtype.kind in "fiu"):
            query = list(query)
            if all(isinstance(item, str | int | np.integer) for item in query):  # ids may come as numbers
                return list(map(str, query)), False
        try:
            values = np.asarray(query, np.float32)
        except (TypeError, ValueError) as error:
            raise InputError(f"expected words, a vector or a matrix: {error}") from error
        if values.shape[-1:] != (self.size,) or values.ndim > 2 or not np.isfinite(values).all():
            raise InputError(f"expected finite vectors of size {self.size}; the shape is {values.shape}")
        return np.atleast_2d(values), values.ndim == 1


def _not_a_word(key: object) -> TypeError:
    """gensim takes a number for a row, so it is not taken for an id here."""
    return TypeError(f"expected a word, not {key!r}; give an id as str(id), or take rows from v.matrix")


def load(
    path: PathLike,
    *,
    limit: int | None = None,
    format: str | None = None,
    word_list: PathLike | None = None,
    threads: int | None = None,
) -> Vectors:
    """Opens a vector file of any format that w2v reads.

    A plain binary file is mapped, not copied. `limit` reads only the first words.
    """
    with thread_limit(threads):
        return Vectors(*read_vectors(path, limit=limit, format=format, word_list=word_list))

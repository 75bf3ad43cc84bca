"""Words with their vectors."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, overload

import numpy as np
from numpy.typing import ArrayLike

from w2v.errors import InputError, UnknownWordError
from w2v.io.inputs import PathLike
from w2v.io.outputs import check_outputs
from w2v.parallel import ahead
from w2v.vectors.formats.reading import VectorFile
from w2v.vectors.formats.writing import output_files, split, write_blocks
from w2v.vectors.search.exact import Found, search, search_combined
from w2v.vectors.search.lookup import Lookup
from w2v.vectors.search.queries import Query, padded, parse_analogy, parse_sum
from w2v.vectors.search.terms import Match, Terms
from w2v.vectors.storage.gather import gather
from w2v.vectors.storage.table import Floats, Numbers, Table
from w2v.vectors.subwords import Subwords
from w2v.words import END_OF_LINE, Words

BATCH = 8192  # queries searched together


class Neighbour(NamedTuple):
    word: str
    score: float


class Vectors:
    """A read-only mapping from words to vectors.

    `v[word]` and `in` need the exact spelling. Queries also match across letter case and Unicode forms.
    With `subwords`, queries and `v[word]` also answer for words that are not `in` it.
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
        table = self.table
        is_dense = len(table.data) == 4 * table.size * len(table) and (np.diff(table.offsets) > 0).all()
        matrix = table.data.view(np.float32).reshape(-1, table.size) if is_dense else table.values()
        matrix.flags.writeable = False
        return matrix

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return word in self.words

    def __getitem__(self, word: str) -> Floats:
        if (row := self.words.find(word)) >= 0:
            return gather(self.table.data, self.table.offsets[row : row + 1], self.size).reshape(-1)
        terms = self.terms("exact")
        if (number := terms.find(word)) < 0:
            raise UnknownWordError(word)
        vector: Floats = terms[np.array([number])].values()[0]
        return vector

    def __repr__(self) -> str:
        return f"<Vectors: {len(self):,} words of size {self.size}>"

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Writes "binary", "text", "glove", "npy" or "tsv". By default the suffix decides."""
        check_outputs(output_files(path, format))
        write_blocks(path, format, split(self.words, 0, self.table), self.size, len(self))

    @overload
    def nearest(
        self, query: str, top: int = 10, *, among: Iterable[str] | None = None
    ) -> list[Neighbour]: ...
    @overload
    def nearest(
        self, query: list[str] | Floats, top: int = 10, *, among: Iterable[str] | None = None
    ) -> list[list[Neighbour]]: ...
    def nearest(
        self, query: str | list[str] | Floats, top: int = 10, *, among: Iterable[str] | None = None
    ) -> list[Neighbour] | list[list[Neighbour]]:
        """The words closest by cosine to a word or a sum of words, such as "czech currency".

        A list of queries, or a matrix of vectors, is searched in one pass and gives a list for each.
        """
        if isinstance(query, str):
            return self.nearest([query], top, among=among)[0]
        candidates = self.candidates(among)
        if isinstance(query, np.ndarray) and query.dtype.kind in "fiu":
            if query.shape[1:] != (self.size,) or not np.isfinite(query).all():
                raise InputError(
                    f"expected a finite matrix with {self.size} columns; the shape is {query.shape}"
                )
            return self.named(search(self.table, query, top, candidates=candidates))
        terms = self.terms()
        return list(
            self.answer(terms, [parse_sum(str(text), terms) for text in query], top, "add", candidates)
        )

    @overload
    def analogy(
        self, query: str, top: int = 10, *, method: str = "add", among: Iterable[str] | None = None
    ) -> list[Neighbour]: ...
    @overload
    def analogy(
        self,
        query: list[str | Sequence[str]],
        top: int = 10,
        *,
        method: str = "add",
        among: Iterable[str] | None = None,
    ) -> list[list[Neighbour]]: ...
    def analogy(
        self,
        query: str | list[str | Sequence[str]],
        top: int = 10,
        *,
        method: str = "add",
        among: Iterable[str] | None = None,
    ) -> list[Neighbour] | list[list[Neighbour]]:
        """Completes "france paris italy", or "paris - france + italy". The method is "add" or "mul".

        A list of such queries, or of triples of words, is searched in one pass and gives a list for each.
        """
        if isinstance(query, str):
            return self.analogy([query], top, method=method, among=among)[0]
        terms = self.terms()
        queries = [parse_analogy(text, terms) for text in query]
        return list(self.answer(terms, queries, top, method, self.candidates(among)))

    def terms(self, match: Match = "usual") -> Terms:
        return Terms(self.table, self.lookup, self.subwords, match)

    def candidates(self, among: Iterable[str] | None = None) -> Numbers:
        """The rows that may be answers: those of `among`, or else all but </s>."""
        if among is None:
            return np.flatnonzero(np.arange(len(self)) != self.words.find(END_OF_LINE))
        return self.lookup.find_listed(among)

    def answer(
        self, terms: Terms, queries: Sequence[Query], top: int, method: str, candidates: Numbers | None
    ) -> Iterator[list[Neighbour]]:
        """The answers to parsed queries, in order, with bounded memory."""
        step = max(min(BATCH, 100 * BATCH // max(min(top, len(self)), 1)), 1)
        batches = (zip(*queries[start : start + step], strict=True) for start in range(0, len(queries), step))
        found = (search_combined(terms, padded(a), padded(b), top, method, candidates) for a, b in batches)
        # A search on another thread cannot be interrupted, so only short ones go there.
        is_short = step * len(self) * self.size < 1 << 37
        for batch in ahead(found) if len(queries) > step and is_short else found:
            yield from self.named(batch)

    def named(self, found: Found) -> list[list[Neighbour]]:
        rows, scores = found.rows.ravel().tolist(), found.scores.ravel().tolist()
        flat = list(map(Neighbour._make, zip(map(self.words.__getitem__, rows), scores, strict=True)))
        top, counts = found.rows.shape[1], (found.rows >= 0).sum(axis=1).tolist()
        return [flat[line * top : line * top + count] for line, count in enumerate(counts)]


def load(
    path: PathLike, *, limit: int | None = None, format: str | None = None, word_list: PathLike | None = None
) -> Vectors:
    """Opens word2vec binary or text, GloVe, fastText .vec or .bin, or .npy or TSV with a word list.

    A plain binary file is mapped, not copied. `limit` reads only the first words.
    """
    file = VectorFile(path, limit=limit, format=format, word_list=word_list, in_place=True)
    size = file.layout.size
    values, offsets, lengths = bytearray(), [], []
    for table in file.tables():
        lengths.append(table.norms)
        offsets.append(table.offsets if file.is_mapped else len(values) + 4 * size * np.arange(len(table)))
        if not file.is_mapped:
            values += table.values().data
    data = table.data if file.is_mapped else np.frombuffer(values, np.uint8)
    return Vectors(
        file.words, Table(data, np.concatenate(offsets), size, np.concatenate(lengths)), file.subwords
    )

"""The matrices of a word2vec model, and their first values."""

import zlib
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.matrices import Matrix, check_memory, randomise, zero_rows
from w2v.io.inputs import PathLike
from w2v.models.word2vec.ngram_rows import NgramRows
from w2v.models.word2vec.settings import Settings
from w2v.vectors.formats.fasttext import Recipe, write_model
from w2v.vectors.storage.table import Table
from w2v.vectors.subwords import Ngrams, Subwords
from w2v.vectors.vectors import Vectors
from w2v.words import Words

BLOCK = 4096  # rows
RELIABLE_WORDS = 30_000  # the first ones; a rare word's context row is little but the common mean


class Model:
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self.vocabulary, self.settings = vocabulary, settings
        self.layout = NgramRows.of(vocabulary, ngrams_of(settings))
        words, ngrams = len(vocabulary), len(self.layout.buckets)
        check_memory(
            ngrams + words * (1 + bool(settings.negative) + settings.hs + settings.subwords), settings.size
        )
        self._rows = zero_rows(words + ngrams + 1, settings.size)  # the last stands for every unused bucket
        self.inputs, self.ngrams = self._rows[:words], self._rows[words:-1]
        randomise(self.inputs, settings.size, settings.seed)
        self.outputs = zero_rows(words if settings.negative else 0, settings.size)
        self.nodes = zero_rows(words if settings.hs else 0, settings.size)
        self.frozen: NDArray[np.uint8] | None = None  # 1 for each input row that must not change
        self.origin = 0  # a checksum of the rows that it took from elsewhere

    def matrices(self) -> dict[str, Matrix]:
        """Without their padding."""
        names = ("inputs", "outputs", "nodes", *["ngrams"] * self.settings.subwords)
        return {name: getattr(self, name)[:, : self.settings.size] for name in names}

    def copy_rows(self, matrix: Matrix, words: Words, table: Table) -> NDArray[np.bool_]:
        """Sets the rows of `matrix` whose words are among `words`, and returns which those are."""
        sources = words.find_all(self.vocabulary.words)
        found = np.flatnonzero(sources >= 0)
        for start in range(0, len(found), BLOCK):
            rows = found[start : start + BLOCK]
            values = matrix[rows, : table.size] = table[sources[rows]].values()
            self.origin = zlib.crc32(values.data, zlib.crc32(rows.data, self.origin))
        return sources >= 0

    def context_terms(self, stop: int | None = None) -> Iterator[tuple[slice, Matrix]]:
        """What --add-context adds to each block of words: their context vectors, less the mean, scaled
        so that their median length is that share of the word vectors'."""
        contexts, reliable = self.matrices()["outputs"], slice(1, 1 + RELIABLE_WORDS)
        mean = contexts[reliable].mean(axis=0)
        lengths = (
            self.word_vectors(1, reliable.stop).table.norms,
            Table.of(contexts[reliable] - mean).norms,
        )
        scale = (
            self.settings.add_context * float(np.median(lengths[0])) / max(float(np.median(lengths[1])), 1e-9)
        )
        for start in range(1, len(contexts[:stop]), BLOCK):
            rows = slice(start, min(start + BLOCK, len(contexts[:stop])))
            yield rows, scale * (contexts[rows] - mean)

    def add_context(self) -> None:
        """The last step. It goes into each word's own row, so that a saved model gives the same vectors."""
        if self.settings.add_context:
            pooled = 1 + self.layout.per_word()
            for rows, term in self.context_terms():
                self.inputs[rows, : self.settings.size] += term * pooled[rows, None]

    def subwords(self) -> Subwords:
        words, ngrams = len(self.inputs), ngrams_of(self.settings)
        rows = np.append(np.arange(words), np.full(ngrams.buckets, len(self._rows) - 1))
        rows[words:][self.layout.buckets] = words + np.arange(len(self.ngrams))
        rows *= self._rows.strides[0]
        return Subwords(self.vocabulary.words, ngrams, _bytes(self._rows), rows, self.settings.size)

    def word_vectors(self, start: int = 0, stop: int | None = None) -> Vectors:
        if not self.settings.subwords:
            return self._in_place(self.inputs, start, stop)
        subwords, rows = self.subwords(), np.arange(len(self.inputs))[start:stop]
        table = Table.of(np.concatenate(list(subwords.word_vectors(rows))))
        return Vectors(self.vocabulary.words.take(rows), table, subwords)

    def context_vectors(self, start: int = 0) -> Vectors:
        return self._in_place(self.outputs, start, None)

    def save(self, path: PathLike) -> None:
        """In fastText's format."""
        recipe = Recipe._make(getattr(self.settings, name) for name in Recipe._fields)
        write_model(path, self.subwords(), self.vocabulary.counts, self.matrices()["outputs"], recipe)

    def _in_place(self, matrix: Matrix, start: int, stop: int | None) -> Vectors:
        words, rows = self.vocabulary.words, np.arange(len(matrix))[start:stop]
        table = Table.within(_bytes(matrix), rows * matrix.strides[0], self.settings.size)
        return Vectors(words if len(rows) == len(words) else words.take(rows), table)


def ngrams_of(settings: Settings) -> Ngrams:
    return Ngrams(settings.min_n, settings.max_n, settings.buckets) if settings.subwords else Ngrams()


def _bytes(matrix: Matrix) -> NDArray[np.uint8]:
    return matrix.reshape(-1).view(np.uint8)

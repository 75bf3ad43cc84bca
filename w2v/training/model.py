"""The matrices of a word2vec model, and their first values."""

import zlib

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.vocabulary import Vocabulary
from w2v.training.memory import Matrix, check_memory, zero_rows
from w2v.training.settings import Settings
from w2v.vectors.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words

BLOCK = 4096  # rows


class Model:
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self.vocabulary, self.settings = vocabulary, settings
        words = len(vocabulary)
        check_memory(words * (1 + bool(settings.negative) + settings.hs), settings.size)
        self.inputs = _random_rows(words, settings.size, settings.seed)
        self.outputs = zero_rows(words if settings.negative else 0, settings.size)
        self.nodes = zero_rows(words if settings.hs else 0, settings.size)
        self.frozen: NDArray[np.uint8] | None = None  # 1 for each input row that must not change
        self.origin = 0  # a checksum of the rows that it took from elsewhere

    def matrices(self) -> dict[str, Matrix]:
        """Without their padding."""
        return {name: getattr(self, name)[:, : self.settings.size] for name in ("inputs", "outputs", "nodes")}

    def copy_rows(self, matrix: Matrix, words: Words, table: Table) -> NDArray[np.bool_]:
        """Sets the rows of `matrix` whose words are among `words`, and returns which those are."""
        sources = words.find_all(self.vocabulary.words)
        found = np.flatnonzero(sources >= 0)
        for start in range(0, len(found), BLOCK):
            rows = found[start : start + BLOCK]
            values = matrix[rows, : table.size] = table[sources[rows]].values()
            self.origin = zlib.crc32(values.data, zlib.crc32(rows.data, self.origin))
        return sources >= 0

    def vectors(self, matrix: Matrix, start: int = 0, stop: int | None = None) -> Vectors:
        """Rows of one of the matrices, in place, with their words."""
        words, rows = self.vocabulary.words, np.arange(len(matrix))[start:stop]
        table = Table.within(matrix.reshape(-1).view(np.uint8), rows * matrix.strides[0], self.settings.size)
        return Vectors(words if len(rows) == len(words) else words.take(rows), table)


def _random_rows(count: int, size: int, seed: int) -> Matrix:
    """Uniform in +-0.5 / sqrt(size), so that a row's length is the same at any size."""
    rows = zero_rows(count, size)
    np.random.default_rng([seed, 0]).random(out=rows, dtype=np.float32)
    rows -= 0.5
    rows *= size**-0.5
    rows[:, size:] = 0
    return rows

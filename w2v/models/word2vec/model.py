"""The matrices of a word2vec model, and the vectors that they give."""

import zlib
from collections.abc import Iterator

import numpy as np

from w2v.arrays import Floats, Mask, Numbers
from w2v.corpus.prepare import Prepared
from w2v.engine.matrices import check_memory, randomise, zero_rows
from w2v.io.inputs import PathLike
from w2v.models.word2vec.ngram_rows import NgramRows
from w2v.models.word2vec.settings import Settings
from w2v.vectors.formats.fasttext import Recipe, write_model
from w2v.vectors.storage.table import Table
from w2v.vectors.subwords import Ngrams, Subwords
from w2v.vectors.vectors import Vectors
from w2v.words import Words

MODEL_NAME = "word2vec"  # in checkpoints
BLOCK_ROWS = 4096
RELIABLE_WORDS = 30_000  # the first ones; a rare word's context row is little but the common mean

# For each direction, the columns of `has_neighbour` that let a word be an input: a context on the left needs
# a word after it.
NEEDED_NEIGHBOURS = {"both": [0, 1], "left": [1], "right": [0]}


class Model:
    def __init__(self, corpus: Prepared, settings: Settings) -> None:
        self.vocabulary, self.settings = corpus.vocabulary, settings
        self.layout = NgramRows.of(corpus.vocabulary, ngrams_of(settings))
        words, ngrams = len(corpus.vocabulary), len(self.layout.buckets)
        rows_per_word = 1 + bool(settings.negative) + settings.hs + settings.subwords
        check_memory(ngrams + words * rows_per_word, settings.size)
        self._rows = zero_rows(words + ngrams + 1, settings.size)  # the last stands for every unused bucket
        self.inputs, self.ngrams = self._rows[:words], self._rows[words:-1]
        randomise(self.inputs, settings.size, settings.seed)
        self.outputs = zero_rows(words if settings.negative else 0, settings.size)
        self.nodes = zero_rows(words if settings.hs else 0, settings.size)
        self.is_untrained = untrained_words(corpus, settings)
        self.is_given: Mask | None = None  # the words that came with a vector
        self.starting_rows = 0  # a checksum of the rows that it took from elsewhere

    def matrices(self) -> dict[str, Floats]:
        """Without their padding."""
        matrices = {"inputs": self.inputs, "outputs": self.outputs, "nodes": self.nodes}
        if self.settings.subwords:
            matrices["ngrams"] = self.ngrams
        return {name: matrix[:, : self.settings.size] for name, matrix in matrices.items()}

    def copy_rows(self, matrix: Floats, words: Words, table: Table) -> Mask:
        """Sets the rows of `matrix` whose words are among `words`, and returns which those are."""
        sources = words.find_all(self.vocabulary.words)
        found = np.flatnonzero(sources >= 0)
        for start in range(0, len(found), BLOCK_ROWS):
            rows = found[start : start + BLOCK_ROWS]
            values = matrix[rows, : table.size] = table[sources[rows]].values()
            self.starting_rows = zlib.crc32(values.data, zlib.crc32(rows.data, self.starting_rows))
        return sources >= 0

    def context_terms(self, stop: int | None = None) -> Iterator[tuple[slice, Floats]]:
        """What --add-context adds to each block of words: their context vectors, less the mean, scaled
        so that their median norm is that share of the word vectors'."""
        contexts = self.matrices()["outputs"]
        reliable = np.flatnonzero(~self.is_untrained)[:RELIABLE_WORDS]
        mean = contexts[reliable].mean(axis=0)
        word_norm = float(np.median(self.word_vectors(reliable).table.norms))
        context_norm = float(np.median(Table.of(contexts[reliable] - mean).norms))
        scale = self.settings.add_context * word_norm / max(context_norm, 1e-9)
        end = len(contexts[:stop])
        for start in range(1, end, BLOCK_ROWS):
            rows = slice(start, min(start + BLOCK_ROWS, end))
            yield rows, scale * (contexts[rows] - mean)

    def finish(self) -> None:
        """The last step. It goes into each word's own row, so that a saved model gives the same vectors."""
        if self.settings.add_context:
            pooled = (1 + self.layout.per_word()).astype(np.float32)
            for rows, term in self.context_terms():
                self.inputs[rows, : self.settings.size] += term * pooled[rows, None]
        if not self.settings.keep_untrained:
            self.inputs[1:][self.is_untrained[1:]] = 0

    def subwords(self, rows: Numbers) -> Subwords:
        """With the own rows of only these words."""
        ngrams = ngrams_of(self.settings)
        bucket_rows = np.full(ngrams.buckets, len(self._rows) - 1)
        bucket_rows[self.layout.buckets] = len(self.inputs) + np.arange(len(self.ngrams))
        table = Table.of(self._rows, self.settings.size)[np.append(rows, bucket_rows)]
        return Subwords(self._words(rows), ngrams, table)

    def word_vectors(self, rows: Numbers) -> Vectors:
        """`rows` must be rising, here and below."""
        if not self.settings.subwords:
            return self._in_place(self.inputs, rows)
        subwords = self.subwords(rows)
        table = Table.of(np.concatenate(list(subwords.word_vectors(np.arange(len(rows))))))
        return Vectors(subwords.words, table, subwords, counts=self.vocabulary.counts[rows])

    def context_vectors(self, rows: Numbers) -> Vectors:
        return self._in_place(self.outputs, rows)

    def save(self, path: PathLike, rows: Numbers) -> None:
        """In fastText's format."""
        recipe = Recipe._make(getattr(self.settings, name) for name in Recipe._fields)
        outputs = self.matrices()["outputs"]
        if len(outputs) > len(rows):
            outputs = outputs[rows]
        write_model(path, self.subwords(rows), self.vocabulary.counts[rows], outputs, recipe)

    def _in_place(self, matrix: Floats, rows: Numbers) -> Vectors:
        table = Table.of(matrix, self.settings.size)[rows]
        return Vectors(self._words(rows), table, counts=self.vocabulary.counts[rows])

    def _words(self, rows: Numbers) -> Words:
        words = self.vocabulary.words
        return words if len(rows) == len(words) else words.take(rows)


def untrained_words(corpus: Prepared, settings: Settings) -> Mask:
    """The words whose input row no window of this corpus holds. The line end is one."""
    return np.asarray(~corpus.has_neighbour[:, NEEDED_NEIGHBOURS[settings.direction]].any(axis=1))


def ngrams_of(settings: Settings) -> Ngrams:
    return Ngrams(settings.min_n, settings.max_n, settings.buckets) if settings.subwords else Ngrams()

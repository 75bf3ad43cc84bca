"""The matrices of a word2vec model, and the vectors that they give."""

import zlib
from collections.abc import Iterator, Mapping

import numpy as np

from w2v.arrays import Floats, Mask, Numbers
from w2v.corpus.prepare import Prepared
from w2v.engine.matrices import Matrix, check_memory, randomise, zero_rows
from w2v.io.inputs import PathLike
from w2v.models.word2vec.ngram_rows import NgramRows
from w2v.models.word2vec.settings import Settings
from w2v.vectors.formats.fasttext import Recipe, write_model
from w2v.vectors.formats.writing import write_vectors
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
    def __init__(self, corpus: Prepared, settings: Settings, shard: int = 0, shards: int = 1) -> None:
        """Of several `shards`, all equally long, the arrays hold only one."""
        self.vocabulary, self.settings = corpus.vocabulary, settings
        self.layout = NgramRows.of(corpus.vocabulary, ngrams_of(settings))
        words, ngrams = (-(-len(whole) // shards) for whole in (corpus.vocabulary, self.layout.buckets))
        rows_per_word = 1 + bool(settings.negative) + settings.hs + settings.subwords
        check_memory(ngrams + words * rows_per_word, settings.size)
        self._rows = zero_rows(words + ngrams + 1, settings.size)  # the last stands for every unused bucket
        self.inputs, self.ngrams = self._rows[:words], self._rows[words:-1]
        randomise(self.inputs, settings.size, settings.seed, shard)
        self.outputs = zero_rows(words if settings.negative else 0, settings.size)
        self.nodes = zero_rows(words if settings.hs else 0, settings.size)
        self.is_untrained = untrained_words(corpus, settings)
        self.is_given: Mask | None = None  # the words that came with a vector
        self.starting_rows = 0  # a checksum of the rows that it took from elsewhere

    def matrices(self) -> Mapping[str, Matrix]:
        """The whole matrices, wherever their rows are."""
        return self.arrays()

    def arrays(self) -> dict[str, Floats]:
        """The rows in this process, without their padding."""
        matrices = {"inputs": self.inputs, "outputs": self.outputs, "nodes": self.nodes}
        if self.settings.subwords:
            matrices["ngrams"] = self.ngrams
        return {name: matrix[:, : self.settings.size] for name, matrix in matrices.items()}

    def is_finite(self) -> bool:
        return bool(np.isfinite([self.inputs.min(), self.inputs.max()]).all())

    def copy_rows(self, name: str, words: Words, table: Table) -> Mask:
        """Sets the rows of that matrix whose words are among `words`, and returns which those are."""
        matrix, sources = self.matrices()[name], words.find_all(self.vocabulary.words)
        for rows in in_blocks(sources >= 0):
            values = matrix[rows] = table[sources[rows]].values()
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
        end = len(range(len(self.vocabulary))[:stop])
        for start in range(1, end, BLOCK_ROWS):
            rows = slice(start, min(start + BLOCK_ROWS, end))
            yield rows, scale * (contexts[rows] - mean)

    def finish(self) -> None:
        """The last step. It goes into each word's own row, so that a saved model gives the same vectors."""
        inputs = self.matrices()["inputs"]
        if self.settings.add_context:
            pooled = (1 + self.layout.per_word()).astype(np.float32)
            for rows, term in self.context_terms():
                inputs[rows] += term * pooled[rows, None]
        if not self.settings.keep_untrained:
            for rows_to_clear in in_blocks(np.append(False, self.is_untrained[1:])):
                inputs[rows_to_clear] = np.zeros((len(rows_to_clear), self.settings.size), np.float32)

    def subwords(self, rows: Numbers) -> Subwords:
        """With the own rows of only these words."""
        ngrams, words, used = ngrams_of(self.settings), len(self.vocabulary), len(self.layout.buckets)
        bucket_rows = np.full(ngrams.buckets, words + used)
        bucket_rows[self.layout.buckets] = words + np.arange(used)
        return Subwords(self._words(rows), ngrams, self._input_table(np.append(rows, bucket_rows)))

    def word_vectors(self, rows: Numbers) -> Vectors:
        """`rows` must be rising, here and below."""
        if not self.settings.subwords:
            return Vectors(self._words(rows), self._input_table(rows), counts=self.vocabulary.counts[rows])
        subwords = self.subwords(rows)
        table = Table.of(np.concatenate(list(subwords.word_vectors(np.arange(len(rows))))))
        return Vectors(subwords.words, table, subwords, counts=self.vocabulary.counts[rows])

    def save_words(self, path: PathLike | None, rows: Numbers, format: str | None) -> Vectors | None:
        """Also returns the vectors, if this process can hold them."""
        vectors = self.word_vectors(rows)
        if path is not None:
            vectors.save(path, format)
        return vectors

    def save_contexts(self, path: PathLike, rows: Numbers, format: str | None) -> None:
        write_vectors(path, self._words(rows), self._output_table(rows), format)

    def save(self, path: PathLike, rows: Numbers) -> None:
        """In fastText's format."""
        recipe = Recipe._make(getattr(self.settings, name) for name in Recipe._fields)
        outputs = self._output_table(rows) if self.settings.negative else None
        write_model(path, self.subwords(rows), self.vocabulary.counts[rows], outputs, recipe)

    def _input_table(self, rows: Numbers) -> Table:
        """The words' rows are numbered first, then the n-grams', and then a row of zeros."""
        return Table.of(self._rows, self.settings.size)[rows]

    def _output_table(self, rows: Numbers) -> Table:
        return Table.of(self.outputs, self.settings.size)[rows]

    def _words(self, rows: Numbers) -> Words:
        words = self.vocabulary.words
        return words if len(rows) == len(words) else words.take(rows)


def in_blocks(is_chosen: Mask) -> Iterator[Numbers]:
    chosen = np.flatnonzero(is_chosen)
    return (chosen[start : start + BLOCK_ROWS] for start in range(0, len(chosen), BLOCK_ROWS))


def untrained_words(corpus: Prepared, settings: Settings) -> Mask:
    """The words whose input row no window of this corpus holds. The line end is one."""
    return np.asarray(~corpus.has_neighbour[:, NEEDED_NEIGHBOURS[settings.direction]].any(axis=1))


def ngrams_of(settings: Settings) -> Ngrams:
    return Ngrams(settings.min_n, settings.max_n, settings.buckets) if settings.subwords else Ngrams()

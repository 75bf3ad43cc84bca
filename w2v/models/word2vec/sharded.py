"""A word2vec model whose rows are spread over MPI ranks."""

from collections.abc import Callable
from typing import cast

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.corpus.prepare import Prepared
from w2v.engine.cluster.remote import Leader, RemoteMatrix
from w2v.engine.matrices import Matrix
from w2v.io.inputs import PathLike
from w2v.models.word2vec.model import Model
from w2v.models.word2vec.settings import Settings
from w2v.vectors.formats.writing import write_vectors
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors


class ShardedModel(Model):
    """Its arrays are one rank's shards. On rank 0, the methods reach the whole model, a block at a time."""

    def __init__(self, corpus: Prepared, settings: Settings, leader: Leader) -> None:
        super().__init__(corpus, settings, leader.ranks.rank, leader.ranks.count)
        self.leader = leader

    def matrices(self) -> dict[str, Matrix]:
        matrices: dict[str, Matrix] = {}
        for name, shard in self.arrays().items():
            count = len(self.layout.buckets if name == "ngrams" else self.vocabulary) if len(shard) else 0
            matrices[name] = RemoteMatrix(self.leader, name, (count, self.settings.size))
        return matrices

    def is_finite(self) -> bool:
        return bool(self.leader.call("is_finite"))

    def word_vectors(self, rows: Numbers) -> Vectors:
        """For a few words only."""
        return Vectors(self._words(rows), self._word_table(rows)[:])

    def save_words(self, path: PathLike | None, rows: Numbers, format: str | None) -> None:
        if path is not None:
            write_vectors(path, self._words(rows), self._word_table(rows), format)

    def _word_table(self, rows: Numbers) -> Table:
        if not self.settings.subwords:
            return self._input_table(rows)
        subwords = self.subwords(rows)
        return self._lazy(lambda some: subwords.compose(subwords.words.take(some)), np.arange(len(rows)))

    def _input_table(self, rows: Numbers) -> Table:
        matrices, words = self.matrices(), len(self.vocabulary)

        def fetch(numbers: Numbers) -> Floats:
            values = np.zeros((len(numbers), self.settings.size), np.float32)
            for name, first in (("inputs", 0), ("ngrams", words)):
                if name in matrices:
                    is_here = (numbers >= first) & (numbers < first + matrices[name].shape[0])
                    if is_here.any():
                        values[is_here] = matrices[name][numbers[is_here] - first]
            return values

        return self._lazy(fetch, rows)

    def _output_table(self, rows: Numbers) -> Table:
        return self._lazy(self.matrices()["outputs"].__getitem__, rows)

    def _lazy(self, fetch: Callable[[Numbers], Floats], rows: Numbers) -> Table:
        return cast(Table, LazyTable(fetch, rows, self.settings.size))


class LazyTable:
    """As much of a `Table` as writers and `Subwords` use. It fetches the rows that are selected from it."""

    def __init__(self, fetch: Callable[[Numbers], Floats], rows: Numbers, size: int) -> None:
        self.fetch, self.rows, self.size = fetch, rows, size

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, selection: slice | Numbers) -> Table:
        return Table.of(self.fetch(self.rows[selection]))

    def sums(self, rows: Numbers, counts: Numbers) -> Floats:
        distinct, places = np.unique(rows, return_inverse=True)
        return self[distinct].sums(places, counts)

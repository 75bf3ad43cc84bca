"""Makes one vector of a line's word vectors."""

from weakref import WeakKeyDictionary

import numpy as np

from w2v.arrays import Floats
from w2v.ragged import Ragged
from w2v.vectors.search.terms import Terms
from w2v.vectors.storage.table import normalise_rows
from w2v.vectors.vectors import Vectors

# A word that is this share of all text gets half weight. The paper's a lies from 1e-3 to 1e-4, and this end
# was better both for newsgroup posts and for the STS Benchmark's dev sentences.
SMOOTHING = 1e-4


class Sif:
    """Smooth inverse frequency (Arora, Liang and Ma, 2017), from the vectors alone.

    The paper counts the words of a corpus, and removes the first principal component of its sentences. Here
    a word's frequency follows from its rank by Zipf's law, and the common direction is that of an endless
    text with those frequencies. So a line's vector does not depend on the other lines.
    """

    def __init__(self, vectors: Vectors) -> None:
        rows = vectors.candidates()
        shares = 1 / np.arange(1, len(rows) + 1)
        shares /= shares.sum()
        # The last weight serves the words that are made of subwords, which are rarer than any in the file.
        self.weights = np.ones(len(vectors) + 1, np.float32)
        self.weights[rows] = SMOOTHING / (SMOOTHING + shares)
        expected = (shares * self.weights[rows]).astype(np.float32)
        self.direction = normalise_rows(vectors.table.sums(rows, np.array([len(rows)]), expected))[0]


def remove_direction(rows: Floats, direction: Floats) -> None:
    """In place. `direction` has the length 1, or is zeros."""
    # Unlike a matrix product, einsum adds up each row in the same order in any batch.
    rows -= np.einsum("ij,j->i", rows, direction)[:, None] * direction


_fitted: WeakKeyDictionary[Vectors, Sif] = WeakKeyDictionary()  # programs embed one sentence at a time


class Pooling:
    def __init__(self, vectors: Vectors, terms: Terms, pool: str) -> None:
        self._terms, self._averages = terms, pool != "sum"
        if pool == "sif" and vectors not in _fitted:
            _fitted[vectors] = Sif(vectors)
        self._sif = _fitted[vectors] if pool == "sif" else None

    def __call__(self, bags: Ragged) -> Floats:
        """A row for each bag. An empty one gives zeros."""
        numbers, counts, terms, sif = bags.items, bags.lengths, self._terms, self._sif
        weights = sif.weights.take(numbers, mode="clip") if sif else None
        if terms.subwords is None:
            rows = terms.table.sums(numbers, counts, weights)
        else:
            distinct, places = np.unique(numbers, return_inverse=True)
            rows = terms[distinct].sums(places, counts, weights)
        if self._averages:
            rows /= np.maximum(counts, 1, dtype=np.float32)[:, None]
        if sif:
            remove_direction(rows, sif.direction)
        return rows

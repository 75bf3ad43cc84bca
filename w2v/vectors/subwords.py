"""Vectors made from character n-grams (Bojanowski et al., 2017)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from w2v.arrays import Floats, Numbers, slices
from w2v.parallel import ordered_map
from w2v.vectors.ngrams import hash_ngrams
from w2v.vectors.storage.table import Table
from w2v.words import Words

BLOCK_WORDS = 4096


class Ngrams(NamedTuple):
    min_n: int = 0
    max_n: int = 0
    buckets: int = 0


class Subwords:
    """`table` has a row for each word, and then one for each bucket."""

    def __init__(self, words: Words, ngrams: Ngrams, table: Table) -> None:
        self.words, self.ngrams, self.table = words, ngrams, table

    @property
    def size(self) -> int:
        return self.table.size

    def compose(self, words: Words) -> Floats:
        """For each word, the mean of its n-grams' rows and, if it has one, its own."""
        starts, buckets = hash_ngrams(words, *self.ngrams)
        own = self.words.find_all(words)
        rows = np.insert(buckets + np.int64(len(self.words)), starts[:-1][own >= 0], own[own >= 0])
        counts = np.diff(starts) + (own >= 0)
        sums = self.table.sums(rows, counts)
        sums /= np.maximum(counts, 1).astype(np.float32)[:, None]
        return sums

    def word_vectors(self, rows: Numbers) -> Iterator[Floats]:
        """Those of some of its own words, in blocks."""
        blocks = (self.words.take(rows[block]) for block in slices(len(rows), BLOCK_WORDS))
        return ordered_map(self.compose, blocks)

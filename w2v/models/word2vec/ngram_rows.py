"""Which rows of n-grams each word has."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Numbers
from w2v.corpus.vocabulary import Vocabulary
from w2v.vectors.ngrams import hash_ngrams
from w2v.vectors.subwords import Ngrams


@dataclass(frozen=True)
class NgramRows:
    """Only the buckets that some word uses get a row, the busiest first."""

    buckets: NDArray[np.int32]  # of each row
    starts: Numbers
    rows: NDArray[np.int32]  # word w has rows[starts[w]:starts[w + 1]]

    @classmethod
    def of(cls, vocabulary: Vocabulary, ngrams: Ngrams) -> Self:
        starts, found = hash_ngrams(vocabulary.words, *ngrams)
        uses = np.bincount(found, np.repeat(vocabulary.counts + 1.0, np.diff(starts)))
        used = np.flatnonzero(uses)
        buckets = used[np.argsort(-uses[used], kind="stable")].astype(np.int32)
        row_of = np.zeros(len(uses), np.int32)
        row_of[buckets] = np.arange(len(buckets))
        return cls(buckets, starts, row_of[found])

    def per_word(self) -> Numbers:
        return np.diff(self.starts)

    def most_rows(self, words: int) -> int:
        """The most rows that so many distinct words can have together."""
        return int(np.partition(self.per_word(), -words)[-words:].sum())

    def totals(self, of_words: Doubles) -> Doubles:
        """For each row, the sum over the words that use it."""
        totals = np.bincount(self.rows, np.repeat(of_words, self.per_word()), len(self.buckets))
        return totals.astype(np.float64)

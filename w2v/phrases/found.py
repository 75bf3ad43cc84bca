"""The phrases of one pass. A large corpus has millions, so they stay in arrays until they are asked for."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Numbers
from w2v.phrases.joining import Runs
from w2v.words import Words


class Phrase(NamedTuple):
    words: tuple[str, ...]
    occurrences: int | None = None
    score: float | None = None


class FoundPhrases(NamedTuple):
    words: Words
    runs: Runs
    occurrences: Numbers
    scores: NDArray[np.float64]

    def as_list(self) -> list[Phrase]:
        """By falling score, and then in the order of their words."""
        ids, lengths = self.runs
        used, places = np.unique(ids, return_inverse=True)
        spellings = np.array([self.words[word] for word in used.tolist()], object)
        ranks = spellings.argsort().argsort()
        # A row of ranks for each phrase, padded with -1 so that a shorter one sorts first.
        is_word = np.arange(lengths.max(initial=0)) < lengths[:, None]
        table = np.full(is_word.shape, -1)
        table[is_word] = ranks[places]
        order = np.lexsort([*table.T[::-1], -self.scores])
        words, ends = tuple(spellings[places]), np.cumsum(lengths)
        columns = (column[order].tolist() for column in (ends - lengths, ends, self.occurrences, self.scores))
        return [
            Phrase(words[start:end], count, score) for start, end, count, score in zip(*columns, strict=True)
        ]

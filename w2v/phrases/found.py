"""The phrases of one pass. A large corpus has millions, so they stay in arrays until they are asked for."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Numbers
from w2v.corpus.spell import spell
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
        return [Phrase(tuple(text.split(" ")), count, score) for text, count, score in self.rows()]

    def rows(self) -> Iterator[tuple[str, int, float]]:
        """Each phrase's text, count and score: by falling score, and then in the order of the words."""
        ids, lengths = self.runs
        # A line of ids for each phrase. 0 pads it, and sorts before every word.
        table = np.zeros((len(lengths), lengths.max(initial=0) + 1), np.int32)
        table[np.arange(table.shape[1]) < lengths[:, None]] = ids
        used = sorted(np.flatnonzero(np.bincount(ids)).tolist(), key=self.words.__getitem__)
        ranks = np.zeros(len(self.words), np.int32)
        ranks[used] = np.arange(1, len(used) + 1)
        order = np.lexsort([*ranks[table.T[::-1]], -self.scores])
        lines = table[order][np.arange(table.shape[1]) <= lengths[order, None]]
        text = str(spell(lines, self.words), "utf-8", "surrogateescape")
        columns = text.split("\n")[:-1], self.occurrences[order].tolist(), self.scores[order].tolist()
        return zip(*columns, strict=True)

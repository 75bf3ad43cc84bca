"""Lists of words, as the runs know them."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np

from w2v.arrays import Doubles, Mask
from w2v.io.columns import read_words
from w2v.io.inputs import PathLike
from w2v.vectors.runs import Run

WordList: TypeAlias = PathLike | Iterable[str]  # a file with a word on each line, or the words


def distinct_words(words: WordList, encoding: str, errors: str) -> list[str]:
    listed = read_words(words, encoding, errors) if isinstance(words, str | os.PathLike) else words
    return list(dict.fromkeys(listed))


class SharedTerms:
    """Looks words up in every run. One that any run lacks is used in none, or the spread between the runs
    would also be one between word lists."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self.terms = [run.vectors.terms() for run in runs]

    def knows(self, words: Sequence[str]) -> Mask:
        is_known = np.ones(len(words), np.bool_)
        for terms in self.terms:
            numbers = np.array([terms.find(word) for word in words], np.int64)
            is_known &= numbers >= 0
            is_known[is_known] = terms[numbers[is_known]].norms > 0  # zeros stand for no vector
        return is_known

    def partition(self, words: Sequence[str]) -> tuple[list[str], list[str]]:
        """The known words and the missing ones. Of two spellings of one word, the first stays."""
        known: dict[int, str] = {}
        missing = []
        for word, is_known in zip(words, self.knows(words), strict=True):
            if is_known:
                known.setdefault(self.terms[0].find(word), word)
            else:
                missing.append(word)
        return list(known.values()), missing

    def normalised(self, words: Sequence[str]) -> list[Doubles]:
        """For each run, the unit vectors of these known words."""
        return [
            terms[np.array([terms.find(word) for word in words], np.int64)].normalised().astype(np.float64)
            for terms in self.terms
        ]

    def report_case_matches(self) -> None:
        self.terms[0].report_case_matches()

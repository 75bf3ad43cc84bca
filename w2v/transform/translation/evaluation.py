"""Precision on a test dictionary."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

BANDS = 5


@dataclass(frozen=True)
class Precision:
    """The percentage of words with a listed translation among the first 1, 5 and 10."""

    words: int
    at_1: float | None = None
    at_5: float | None = None
    at_10: float | None = None
    least_confidence: float | None = None

    @classmethod
    def of(cls, hits: NDArray[np.bool_], confidences: NDArray[np.float64]) -> Self:
        if not len(hits):
            return cls(0)
        at_1, at_5, at_10 = (100 * float(hits[:, :top].any(axis=1).mean()) for top in (1, 5, 10))
        return cls(len(hits), at_1, at_5, at_10, float(confidences.min()))


@dataclass(frozen=True)
class Evaluation:
    listed: int  # source words in the test dictionary
    overall: Precision  # of those that have a vector, a translation with one, and enough confidence
    different: Precision  # without the words that translate to themselves
    bands: list[Precision]  # fifths, the most confident first
    in_training: int

    @property
    def coverage(self) -> float:
        return 100 * self.overall.words / self.listed


def evaluate(
    hits: NDArray[np.bool_],
    confidences: NDArray[np.float64],
    is_same: NDArray[np.bool_],
    listed: int,
    in_training: int,
) -> Evaluation:
    bands = np.array_split(np.argsort(-confidences, kind="stable"), BANDS)
    overall, different, *banded = (
        Precision.of(hits[rows], confidences[rows])
        for rows in (np.arange(len(hits)), np.flatnonzero(~is_same), *bands)
    )
    return Evaluation(listed, overall, different, banded, in_training)

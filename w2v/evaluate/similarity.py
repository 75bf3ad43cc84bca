"""Cosines of word pairs, and how well they agree with human ratings."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from w2v.errors import InputError
from w2v.io.columns import Pair, read_rated_pairs
from w2v.io.inputs import PathLike
from w2v.parallel import thread_limit
from w2v.vectors.vectors import Vectors

BLOCK_PAIRS = 4096  # at a time: 10 MB of vectors of size 300


@dataclass(frozen=True)
class Similarity:
    cosines: list[float | None]  # None where a word is unknown
    spearman: float | None = None  # None without ratings
    pearson: float | None = None

    @property
    def covered(self) -> int:
        return sum(cosine is not None for cosine in self.cosines)


def similarity(
    vectors: Vectors,
    pairs: PathLike | Iterable[tuple[str, str] | tuple[str, str, float | None]],
    *,
    encoding: str = "utf-8",
    errors: str = "strict",
    threads: int | None = None,
) -> Similarity:
    """Scores a file of pairs, or (word, word) or (word, word, rating) tuples. Unknown pairs are left out."""
    if isinstance(pairs, str | os.PathLike):
        listed = read_rated_pairs(pairs, encoding, errors)
    else:
        listed = [Pair(*pair) for pair in pairs]
    with thread_limit(threads):
        cosines, known = _cosines(vectors, listed)
    each = [cosine if is_known else None for cosine, is_known in zip(cosines.tolist(), known, strict=True)]
    if any(pair.rating is None for pair in listed):
        return Similarity(each)
    cosines, ratings = cosines[known], np.array([pair.rating for pair in listed])[known]
    if len(ratings) < 2 or not np.ptp(ratings) or not np.ptp(cosines):
        raise InputError(
            f"no correlation: {len(ratings):,} of {len(listed):,} pairs are known, and they must differ"
        )
    return Similarity(each, _correlation(_ranks(cosines), _ranks(ratings)), _correlation(cosines, ratings))


def _cosines(vectors: Vectors, pairs: list[Pair]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Of each pair; and whether both of its words are known."""
    terms = vectors.terms()
    rows = np.array([[terms.find(pair.first), terms.find(pair.second)] for pair in pairs], np.int64)
    rows = rows.reshape(-1, 2)
    terms.report_case_matches()
    cosines = np.zeros(len(rows))
    for start in range(0, len(rows), BLOCK_PAIRS):
        block = slice(start, start + BLOCK_PAIRS)
        first, second = (terms[column].normalised() for column in rows[block].T)
        cosines[block] = np.einsum("ij,ij->i", first, second)
    return cosines, rows.min(axis=1) >= 0


def _ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Ties share the mean of their ranks."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: NDArray[np.float64] = (np.cumsum(sizes) - (sizes - 1) / 2)[groups]
    return ranks


def _correlation(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    return float(np.corrcoef(first, second)[0, 1])

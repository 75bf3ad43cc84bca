"""Cosines of word pairs, and how well they agree with human ratings."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.errors import InputError
from w2v.io.columns import number, read_rows
from w2v.io.inputs import PathLike
from w2v.vectors.vectors import Vectors


class Pair(NamedTuple):
    first: str
    second: str
    rating: float | None = None


@dataclass(frozen=True)
class Similarity:
    cosines: list[float | None]  # None where a word is unknown
    spearman: float | None = None  # None without ratings
    pearson: float | None = None

    @property
    def covered(self) -> int:
        return sum(cosine is not None for cosine in self.cosines)


def read_pairs(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[Pair]:
    """Two words to a line. Their rating, if the file has any, is the first column of numbers after them."""
    rows = read_rows(path, encoding, errors)
    if all(len(fields) == 2 for _, fields in rows):
        return [Pair(fields[0], fields[1]) for _, fields in rows]
    width = max(len(fields) for _, fields in rows)
    counts = [sum(_number(fields, at) is not None for _, fields in rows) for at in range(width)]
    column = next((at for at in range(2, width) if 2 * counts[at] >= len(rows)), 2)
    pairs = []
    for at, (place, fields) in enumerate(rows):
        if (rating := _number(fields, column)) is not None:
            pairs.append(Pair(fields[0], fields[1], rating))
        elif at or len(rows) == 1:  # the first row may be a header
            raise InputError(f"{place}: expected two words and a rating, but found {' '.join(fields)[:60]!r}")
    return pairs


def similarity(
    vectors: Vectors, pairs: PathLike | Iterable[tuple[str, str] | tuple[str, str, float | None]]
) -> Similarity:
    """Scores a file of pairs, or (word, word) or (word, word, rating) tuples. Unknown pairs are left out."""
    listed = read_pairs(pairs) if isinstance(pairs, str | os.PathLike) else [Pair(*pair) for pair in pairs]
    terms = vectors.terms()
    rows = np.array([[terms.find(word) for word in pair[:2]] for pair in listed], np.int64).reshape(-1, 2)
    known = rows.min(axis=1) >= 0
    cosines = np.zeros(len(rows))
    for start in range(0, len(rows), 4096):
        first, second = (terms[column].normalised() for column in rows[start : start + 4096].T)
        cosines[start : start + 4096] = np.einsum("ij,ij->i", first, second)
    each = [cosine if is_known else None for cosine, is_known in zip(cosines.tolist(), known, strict=True)]
    if any(pair.rating is None for pair in listed):
        return Similarity(each)
    cosines, ratings = cosines[known], np.array([pair.rating for pair in listed])[known]
    if len(ratings) < 2 or not np.ptp(ratings) or not np.ptp(cosines):
        raise InputError(
            f"no correlation: {len(ratings):,} of {len(listed):,} pairs are known, and they must differ"
        )
    return Similarity(each, _correlation(_ranks(cosines), _ranks(ratings)), _correlation(cosines, ratings))


def _number(fields: list[str], at: int) -> float | None:
    return number(fields[at]) if at < len(fields) else None


def _ranks(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Ties share the mean of their ranks."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: NDArray[np.float64] = (np.cumsum(sizes) - (sizes - 1) / 2)[groups]
    return ranks


def _correlation(first: NDArray[np.float64], second: NDArray[np.float64]) -> float:
    return float(np.corrcoef(first, second)[0, 1])

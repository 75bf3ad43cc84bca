"""Word pairs, as rows of the two spaces."""

import warnings

import numpy as np

from w2v.arrays import Numbers
from w2v.errors import InputError, W2VWarning
from w2v.vectors.search.terms import Terms
from w2v.vectors.vectors import Vectors
from w2v.words import END_OF_LINE

MOST_IDENTICAL = 20_000  # the vectors of rarer words would add more noise than signal
LEAST_WORDS = 10  # two for each fold of the cross-validation


def report_unknown(pairs: list[tuple[str, str]], rows: Numbers) -> None:
    if len(unknown := np.flatnonzero(rows.min(axis=1) < 0)):
        word, translation = pairs[unknown[0]]
        side, example = ("source", word) if rows[unknown[0], 0] < 0 else ("target", translation)
        warnings.warn(
            f"{len(unknown):,} of {len(rows):,} dictionary pairs were skipped for unknown words, "
            f"such as the {side} word {example[:60]!r}",
            W2VWarning,
            stacklevel=3,
        )


def pair_rows(pairs: list[tuple[str, str]], source: Terms, target: Terms) -> Numbers:
    """A line for each pair, with -1 for an unknown word."""
    rows = [(source.find_row(word), target.find_row(translation)) for word, translation in pairs]
    return np.array(rows, np.int64).reshape(-1, 2)


def known_pairs(rows: Numbers) -> Numbers:
    """The distinct pairs whose words both have vectors, sorted."""
    return np.unique(rows[rows.min(axis=1) >= 0], axis=0)


def identical_pairs(source: Vectors, target: Vectors) -> Numbers:
    """The words that both spaces spell alike, the earliest first."""
    rows = target.words.find_all(source.words).astype(np.int64)
    shared = np.flatnonzero((rows >= 0) & (np.arange(len(rows)) != source.words.find(END_OF_LINE)))
    later_rows = np.maximum(shared, rows[shared])
    shared = np.sort(shared[np.argsort(later_rows, kind="stable")[:MOST_IDENTICAL]])
    return np.column_stack([shared, rows[shared]])


def require_enough(
    rows: Numbers, listed: list[tuple[str, str]] | None, source: Vectors, target: Vectors
) -> None:
    needed, words = max(min(source.size, target.size) // 2, LEAST_WORDS), len(np.unique(rows[:, 0]))
    if listed is None:
        if words < needed:
            raise InputError(f"the two files share only {words:,} words, and a map needs {needed}")
        return
    message = f"only {len(rows):,} of {len(listed):,} pairs have vectors on both sides"
    # Names and borrowed words are in both languages, so even a turned dictionary may leave enough for a map.
    if 2 * len(rows) < len(listed):
        swapped = known_pairs(pair_rows(listed, target.terms(), source.terms()))
        if len(swapped) > 2 * len(rows):
            raise InputError(
                f"{message}, and {len(swapped):,} would with the columns the other way round; "
                "swap the columns, or the two vector files"
            )
    if words < needed:
        raise InputError(f"{message}; they cover {words:,} source words, and a map needs {needed}")

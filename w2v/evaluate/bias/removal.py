"""Takes a direction out of the vectors, and measures what that leaves behind."""

from dataclasses import dataclass

import numpy as np

from w2v.arrays import Floats, Numbers, slices
from w2v.errors import InputError
from w2v.evaluate.bias.axis import find_axis
from w2v.evaluate.bias.words import SharedTerms, WordList, distinct_words
from w2v.io.inputs import PathLike
from w2v.parallel import thread_limit
from w2v.transform.sources import Pairs, loaded
from w2v.vectors.runs import Run
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors

BLOCK_ROWS = 4096  # changed at a time, so that memory holds one copy of the vectors
EXTREMES = 500  # at each end, and
COMMON_WORDS = 50_000  # among so many first words, as in Gonen and Goldberg (2019)
FOLDS = 5
RIDGE = 1.0  # the squared length of one unit vector: it steadies the fit where words are few


@dataclass(frozen=True)
class Debiased:
    """`before` and `after` are the shares of the `extremes` that a classifier puts at their old end of the
    axis. Chance is 0.5."""

    vectors: Vectors
    extremes: int
    before: float | None  # None if there are too few words to tell
    after: float | None


def debias(
    vectors: Vectors | PathLike,
    axis: Pairs,
    *,
    keep_words: WordList = (),
    encoding: str = "utf-8",
    errors: str = "strict",
    threads: int | None = None,
) -> Debiased:
    """Removes the direction of the pairs in `axis` from every vector but those of `keep_words`.

    This is the neutralising step of Bolukbasi et al. (2016).
    """
    vectors = loaded(vectors)
    if vectors.size < 2:
        raise InputError("vectors of size 1 have only one direction, so nothing would be left")
    kept_words = distinct_words(keep_words, encoding, errors)
    with thread_limit(threads):
        terms = SharedTerms([Run("the vectors", vectors)])
        direction = find_axis(terms, axis, encoding, errors).directions[0].astype(np.float32)
        terms.report_case_matches()
        kept = vectors.candidates(kept_words) if kept_words else np.zeros(0, np.int64)
        matrix = vectors.table.values()
        along = matrix @ direction
        along[kept] = 0
        for block in slices(len(matrix), BLOCK_ROWS):
            matrix[block] -= np.outer(along[block], direction)
        result = Vectors(vectors.words, Table.of(matrix), counts=vectors.counts)

        changed = np.setdiff1d(vectors.candidates()[:COMMON_WORDS], kept)
        rows = _extremes(vectors.table, changed, direction)
        if len(rows) < 2 * FOLDS:
            return Debiased(result, 0, None, None)
        before, after = (_separability(each.table[rows].normalised()) for each in (vectors, result))
    return Debiased(result, len(rows), before, after)


def _extremes(table: Table, rows: Numbers, direction: Floats) -> Numbers:
    """As many rows from one end as from the other: at most a quarter of all from each."""
    rows = rows[table[rows].norms > 0]
    ranked = rows[np.argsort(table[rows].normalised() @ direction, kind="stable")]
    count = min(EXTREMES, len(rows) // 4)
    return np.append(ranked[:count], ranked[len(rows) - count :])


def _separability(matrix: Floats) -> float:
    """How often ridge regression tells the first half of the rows from the second, on unseen rows."""
    half = len(matrix) // 2
    labels, folds = np.repeat([-1.0, 1.0], half), np.tile(np.arange(half) % FOLDS, 2)
    right = 0
    for fold in range(FOLDS):
        is_seen = folds != fold
        centred = matrix - matrix[is_seen].mean(axis=0, dtype=np.float64)
        seen = centred[is_seen]
        weights = np.linalg.solve(seen.T @ seen + RIDGE * np.eye(seen.shape[1]), seen.T @ labels[is_seen])
        right += int(np.sum((centred[~is_seen] @ weights > 0) == (labels[~is_seen] > 0)))
    return right / len(matrix)

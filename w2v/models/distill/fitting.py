"""Fits word vectors so that their sum over each stretch points the way of the encoder's vector for it.

X counts the words of each stretch, and T has the targets. Two ridge regressions follow each other:

    M = argmin |X W M - T|^2 + r |M - I|^2     one linear map, which also moves words that no stretch has
    D = argmin |X (W M + D) - T|^2 + l |D|^2   a correction for each word

The constants were chosen on the dev file of the STS Benchmark, with all-MiniLM-L6-v2 and English Wikipedia.
"""

import numpy as np

from w2v.arrays import Floats
from w2v.events import Progress, Working
from w2v.ragged import Ragged
from w2v.vectors.storage.table import Table, normalise_rows

MAP_PRIOR = 1000  # r: leaving the vectors as they are weighs as much as this many stretches
WORD_PRIOR = 3  # l: likewise, in uses of the word. From 1 to 10 the score moves by under 0.005
STEPS = 10  # of conjugate gradients


def fit(vectors: Floats, stretches: Ragged, directions: Floats, progress: Progress) -> Floats:
    """`directions` has the encoder's vector for each stretch. Only cosines count, so its length does not."""
    sums = _sums(vectors, stretches)
    targets = normalise_rows(directions) * np.linalg.norm(sums, axis=1, keepdims=True)
    products = (sums.T @ sums).astype(np.float64)
    prior = MAP_PRIOR * np.mean(np.square(sums), dtype=np.float64) * np.eye(len(products))
    mapping = np.linalg.solve(products + prior, sums.T @ targets + prior).astype(np.float32)
    targets -= sums @ mapping
    fitted: Floats = vectors @ mapping
    words, numbers = np.unique(stretches.items, return_inverse=True)
    fitted[words] += ridge_regression(Ragged(numbers, stretches.lengths), targets, progress)
    return fitted


def ridge_regression(stretches: Ragged, targets: Floats, progress: Progress) -> Floats:
    """Solves (X'X + l I) D = X'T by conjugate gradients, with the words' counts as the preconditioner."""
    uses = Ragged(stretches.owners[np.argsort(stretches.items, kind="stable")], np.bincount(stretches.items))
    diagonal = (uses.lengths[:, None] + WORD_PRIOR).astype(np.float32)
    residual = _sums(targets, uses)
    solution, direction = np.zeros_like(residual), residual / diagonal
    error = _dot(residual, direction)
    for step in range(STEPS):
        progress(Working("Fitting", step, STEPS))
        image = _sums(_sums(direction, stretches), uses) + WORD_PRIOR * direction
        if (curvature := _dot(direction, image)) <= 0:  # it is solved
            break
        solution += error / curvature * direction
        residual -= error / curvature * image
        scaled = residual / diagonal
        previous, error = error, _dot(residual, scaled)
        direction = scaled + error / previous * direction
    return solution


def _sums(matrix: Floats, runs: Ragged) -> Floats:
    return Table.of(matrix).sums(runs.items, runs.lengths)


def _dot(first: Floats, second: Floats) -> float:
    return float(np.einsum("ij,ij->i", first, second).sum(dtype=np.float64))

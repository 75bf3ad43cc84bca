"""Fits the linear maps that take both spaces into a shared one."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from w2v.vectors.storage.table import Floats, Numbers, Selection, Table, normalise_rows

METHODS = ("whitened", "procrustes", "least-squares")

CENTRED_ON = 20_000  # the first words
RIDGE = 0.02  # added to the variances before whitening, as a share of their mean

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Mapped:
    """A table as seen in the shared space. Rows are mapped when they are asked for, so none are stored."""

    table: Table
    mean: Floats
    matrix: Floats

    @property
    def size(self) -> int:
        return int(self.matrix.shape[1])

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: Selection) -> Self:
        return type(self)(self.table[rows], self.mean, self.matrix)

    def normalised(self) -> Floats:
        return normalise_rows((self.table.normalised() - self.mean) @ self.matrix)


def fit_maps(source: Table, target: Table, pairs: Numbers, method: str) -> tuple[Mapped, Mapped]:
    tables = source, target
    if method == "least-squares":
        means = [np.zeros(table.size, np.float32) for table in tables]
        a, b = (table[rows].values().astype(np.float64) for table, rows in zip(tables, pairs.T, strict=True))
        matrices = np.linalg.lstsq(a.T @ a, a.T @ b)[0], np.eye(target.size)
    else:
        means = [table[:CENTRED_ON].normalised().mean(axis=0) for table in tables]
        x, y = (
            normalise_rows(t[rows].normalised() - mean)
            for t, rows, mean in zip(tables, pairs.T, means, strict=True)
        )
        matrices = _procrustes(x, y) if method == "procrustes" else _whitened(x, y)
    first, second = (
        Mapped(*side[:2], side[2].astype(np.float32)) for side in zip(tables, means, matrices, strict=True)
    )
    return first, second


def _procrustes(x: Floats, y: Floats) -> tuple[Matrix, Matrix]:
    """The rotations that bring the pairs closest."""
    u, _, vt = np.linalg.svd((x.T @ y).astype(np.float64), full_matrices=False)
    return u, vt.T


def _whitened(x: Floats, y: Floats) -> tuple[Matrix, Matrix]:
    """Whiten, rotate, weigh each direction by how well the two sides agree on it, and undo the whitening
    (Artetxe, Labaka and Agirre, 2018)."""
    (x_white, x_back), (y_white, y_back) = _whitening(x), _whitening(y)
    u, agreement, vt = np.linalg.svd(x_white @ (x.T @ y) @ y_white, full_matrices=False)
    weights = agreement**0.5
    return x_white @ (u * weights) @ u.T @ x_back @ u, y_white @ (vt.T * weights) @ vt @ y_back @ vt.T


def _whitening(rows: Floats) -> tuple[Matrix, Matrix]:
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    # Few pairs estimate the variances badly; a large ridge turns this method into Procrustes.
    variances = variances + (variances.mean() + 1e-12) * (RIDGE + rows.shape[1] / len(rows))
    return (axes * variances**-0.5) @ axes.T, (axes * variances**0.5) @ axes.T

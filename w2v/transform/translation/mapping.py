"""Fits the linear maps that take both spaces into a shared one."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from w2v.arrays import Doubles, Floats, Numbers, Selection, slices
from w2v.vectors.storage.table import Table, normalise_rows

METHODS = ("whitened", "procrustes", "least-squares")

CENTRED_ON = 20_000  # the first words, whose vectors are the most reliable
RIDGE = 0.02  # added to the variances before whitening, as a share of their mean
BLOCK_ROWS = 4096  # mapped at a time: a few megabytes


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

    def stored(self) -> Table:
        """All the rows, mapped and normalised."""
        matrix = np.empty((len(self), self.size), np.float32)
        for block in slices(len(self), BLOCK_ROWS):
            matrix[block] = self[block].normalised()
        return Table.of(matrix)


class Maps(NamedTuple):
    source: Mapped
    target: Mapped


def fit_maps(source: Table, target: Table, pairs: Numbers, method: str) -> Maps:
    """`pairs` has a source row and a target row on each line."""
    sources, targets = source[pairs[:, 0]], target[pairs[:, 1]]
    if method == "least-squares":
        a, b = sources.values().astype(np.float64), targets.values().astype(np.float64)
        matrix = np.linalg.lstsq(a.T @ a, a.T @ b, rcond=None)[0]  # NumPy 1 has another default
        return Maps(_uncentred(source, matrix), _uncentred(target, np.eye(target.size)))
    source_mean, target_mean = (table[:CENTRED_ON].normalised().mean(axis=0) for table in (source, target))
    x = normalise_rows(sources.normalised() - source_mean)
    y = normalise_rows(targets.normalised() - target_mean)
    source_matrix, target_matrix = _procrustes(x, y) if method == "procrustes" else _whitened(x, y)
    return Maps(
        Mapped(source, source_mean, source_matrix.astype(np.float32)),
        Mapped(target, target_mean, target_matrix.astype(np.float32)),
    )


def fit_rotation(source: Table, target: Table, pairs: Numbers) -> Maps:
    """Maps that keep every cosine within a space: the smaller one is padded with zeros, and the source is
    rotated onto the target."""
    size = max(source.size, target.size)
    pad_source, pad_target = (np.eye(table.size, size, dtype=np.float32) for table in (source, target))
    x, y = source[pairs[:, 0]].normalised() @ pad_source, target[pairs[:, 1]].normalised() @ pad_target
    return Maps(_uncentred(source, pad_source @ rotation(x, y)), _uncentred(target, pad_target))


def rotation(x: Floats, y: Floats) -> Doubles:
    """The orthogonal matrix that brings the rows of x closest to those of y, which may be longer."""
    u, v = _procrustes(x, y)
    return u @ v.T


def _uncentred(table: Table, matrix: Doubles | Floats) -> Mapped:
    return Mapped(table, np.zeros(table.size, np.float32), matrix.astype(np.float32))


def _procrustes(x: Floats, y: Floats) -> tuple[Doubles, Doubles]:
    """The rotations that bring the pairs closest."""
    u, _, vt = np.linalg.svd((x.T @ y).astype(np.float64), full_matrices=False)
    return u, vt.T


def _whitened(x: Floats, y: Floats) -> tuple[Doubles, Doubles]:
    """Whiten, rotate, reweight each direction by how well the two sides correlate on it, and de-whiten
    (Artetxe, Labaka and Agirre, 2018)."""
    (x_whiten, x_dewhiten), (y_whiten, y_dewhiten) = _whitening(x), _whitening(y)
    u, correlations, vt = np.linalg.svd(x_whiten @ (x.T @ y) @ y_whiten, full_matrices=False)
    weights = correlations**0.5
    return (
        x_whiten @ (u * weights) @ u.T @ x_dewhiten @ u,
        y_whiten @ (vt.T * weights) @ vt @ y_dewhiten @ vt.T,
    )


def _whitening(rows: Floats) -> tuple[Doubles, Doubles]:
    """The matrix that whitens these rows, and its inverse."""
    variances, axes = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    # Few pairs estimate the variances badly; a large ridge turns this method into Procrustes.
    variances = variances + (variances.mean() + 1e-12) * (RIDGE + rows.shape[1] / len(rows))
    return (axes * variances**-0.5) @ axes.T, (axes * variances**0.5) @ axes.T

"""Word classes by k-means, as the C tool makes them."""

from functools import partial

import numpy as np

from w2v.arrays import Floats, Numbers, slices
from w2v.io.inputs import PathLike
from w2v.limits import check_range
from w2v.parallel import one_blas_thread, ordered_map, thread_limit
from w2v.transform.sources import loaded
from w2v.vectors.storage.table import Table, normalise_rows
from w2v.vectors.vectors import Vectors

ROUNDS = 10  # as in the C tool
BLOCK_SCORES = 1 << 19  # 2 MB, as in the search
LEAST_BLOCK_ROWS = 64  # fewer would not repay the reading of the centroids


def cluster(vectors: Vectors | PathLike, classes: int, *, threads: int | None = None) -> Numbers:
    """Each word's class, from 0. Word i starts in class i mod `classes`, and an emptied class stays so."""
    check_range("classes", classes, 1)
    table = loaded(vectors).table
    labels = np.arange(len(table)) % classes
    step = max(BLOCK_SCORES // classes, LEAST_BLOCK_ROWS)
    blocks = [table[rows] for rows in slices(len(table), step)]
    with thread_limit(threads), one_blas_thread():
        for _ in range(ROUNDS):
            sizes = np.bincount(labels)
            used = np.flatnonzero(sizes)
            centroids = normalise_rows(table.sums(np.argsort(labels, kind="stable"), sizes[used]))
            nearest = ordered_map(partial(_nearest, centroids), blocks)
            labels = used[np.concatenate(list(nearest))]
    return labels


def _nearest(centroids: Floats, block: Table) -> Numbers:
    nearest: Numbers = np.argmax(block.values() @ centroids.T, axis=1)
    return nearest

"""Word classes by k-means, as the C tool makes them."""

from functools import partial

import numpy as np

from w2v.limits import check_range
from w2v.parallel import ordered_map
from w2v.vectors.search.exact import one_blas_thread
from w2v.vectors.storage.gather import add_up
from w2v.vectors.storage.table import Floats, Numbers, Table, normalise_rows
from w2v.vectors.vectors import Vectors

ROUNDS = 10
BLOCK_SCORES = 1 << 19


def cluster(vectors: Vectors, classes: int) -> Numbers:
    """Each word's class, from 0. Word i starts in class i mod `classes`, and an emptied class stays so."""
    check_range("classes", classes, 1)
    table = vectors.table
    labels = np.arange(len(table)) % classes
    step = max(BLOCK_SCORES // classes, 64)
    blocks = [table[start : start + step] for start in range(0, len(table), step)]
    with one_blas_thread():
        for _ in range(ROUNDS):
            sizes = np.bincount(labels)
            used = np.flatnonzero(sizes)
            sums = add_up(
                table.data, table.offsets[np.argsort(labels, kind="stable")], table.size, sizes[used]
            )
            labels = used[np.concatenate(list(ordered_map(partial(_nearest, normalise_rows(sums)), blocks)))]
    return labels


def _nearest(centres: Floats, block: Table) -> Numbers:
    nearest: Numbers = np.argmax(block.values() @ centres.T, axis=1)
    return nearest

"""Word classes by k-means, as the C tool makes them."""

import numpy as np

from w2v.limits import check_range
from w2v.vectors.gather import add_up
from w2v.vectors.search import search
from w2v.vectors.table import Numbers, Table
from w2v.vectors.vectors import Vectors

ROUNDS = 10
BATCH = 1 << 16  # words


def cluster(vectors: Vectors, classes: int) -> Numbers:
    """Each word's class, from 0. Word i starts in class i mod `classes`, and an emptied class stays so."""
    check_range("classes", classes, 1)
    table = vectors.table
    labels = np.arange(len(table)) % classes
    for _ in range(ROUNDS):
        sizes = np.bincount(labels)
        centres = Table.of(
            add_up(table.data, table.offsets[np.argsort(labels, kind="stable")], table.size, sizes)
        )
        for start in range(0, len(table), BATCH):
            found = search(
                centres, table[start : start + BATCH].values(), 1, candidates=np.flatnonzero(sizes)
            )
            labels[start : start + BATCH] = found.rows[:, 0]
    return labels

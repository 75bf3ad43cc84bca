"""Makes vectors shorter by principal component analysis."""

from typing import NamedTuple, Self

import numpy as np

from w2v.arrays import Floats, slices
from w2v.limits import check_range
from w2v.parallel import one_blas_thread, ordered_map
from w2v.vectors.storage.table import Table

BLOCK_ROWS = 4096  # a block's products are summed in float32, and the blocks in float64


class PCA(NamedTuple):
    """A row of zeros stands for "no vector": it takes no part in the fit, and stays zeros."""

    mean: Floats
    components: Floats  # a column for each, by falling variance

    @classmethod
    def fit(cls, table: Table, size: int) -> Self:
        check_range("size", size, 1, table.size)
        table = table[table.norms > 0]
        blocks = [table[rows] for rows in slices(len(table), BLOCK_ROWS)]
        sums = ordered_map(lambda block: block.values().sum(axis=0, dtype=np.float64), blocks)
        mean = (sum(sums, np.zeros(table.size)) / max(len(table), 1)).astype(np.float32)
        longest = table.norms.max(initial=np.finfo(np.float32).tiny)

        def scatter(block: Table) -> Floats:
            centred = (block.values() - mean) / longest  # so that no sum of squares overflows
            products: Floats = centred.T @ centred
            return products

        with one_blas_thread():
            _, axes = np.linalg.eigh(sum(ordered_map(scatter, blocks), np.zeros((table.size, table.size))))
        components = axes[:, ::-1][:, :size]
        # An axis has no sign of its own. Fixing one gives the same file with any linear algebra library.
        signs = np.sign(components[np.abs(components).argmax(axis=0), np.arange(size)])
        return cls(mean, (components * signs).astype(np.float32))

    def project(self, table: Table) -> Table:
        projected = (table.values() - self.mean) @ self.components
        projected[table.norms == 0] = 0
        return Table.of(projected)

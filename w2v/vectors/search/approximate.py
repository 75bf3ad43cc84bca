"""Approximate search by cosine: FAISS's inverted file, tuned to a recall.

k-means cuts the candidates into cells, and a query scans only the cells with the nearest centroids. Queries
are taken in the order of their own cells, so that the rows which they share stay in the cache.

Costs are counted in comparisons of the exact search. They are never timed, so a run repeats exactly.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

import numpy as np

from w2v.arrays import Numbers, slices
from w2v.errors import option
from w2v.extras import require_extra
from w2v.parallel import ordered_map, thread_count
from w2v.vectors.search.exact import JOB_WORK, Found, search
from w2v.vectors.storage.table import Table

SAMPLE = 1000  # queries to tune on, and as many to measure on: a recall near 0.95 is then known to ±0.01
KMEANS_ROUNDS = 8
KMEANS_ROWS_PER_CELL = 64
# FAISS scans for one query at a time, where the exact search multiplies matrices. On size 100, a scanned
# row took 4 times as long as an exact comparison in cells of 260 rows, and up to 8 times in cells of 1,000.
SCAN_COST = 6
BLOCK_VALUES = 1 << 22  # of the rows or queries that are normalised at a time: 16 MB


def check_installed() -> None:
    require_extra("faiss", "ann", option("approximate", True), "faiss-cpu")


class InvertedFile:
    """An index of a normalised copy of the `candidates` of a table. `tuned` makes one that is ready."""

    def __init__(self, table: Table, candidates: Numbers, top: int) -> None:
        import faiss

        self.table, self.candidates, self.top = table, candidates, top
        self.cells = _cell_count(len(candidates))
        self.recall = math.nan  # as measured by `tuned`
        self._scanned = float(len(candidates))  # rows per query
        quantizer = faiss.IndexFlatIP(table.size)
        index = faiss.IndexIVFFlat(quantizer, table.size, self.cells, faiss.METRIC_INNER_PRODUCT)
        index.cp.niter, index.cp.spherical = KMEANS_ROUNDS, True
        index.cp.min_points_per_centroid = 1  # or FAISS prints a warning
        training = np.random.default_rng(0).permutation(candidates)[: self.cells * KMEANS_ROWS_PER_CELL]
        with _faiss_threads(thread_count()):
            index.train(table[training].normalised())
            for block in slices(len(candidates), BLOCK_VALUES // table.size):
                index.add_with_ids(table[candidates[block]].normalised(), candidates[block])
        self._index = index
        self._centroids = Table.of(quantizer.reconstruct_n(0, self.cells))

    @classmethod
    def tuned(
        cls, table: Table, queries: Table, top: int, recall: float, *, candidates: Numbers, excluded: Numbers
    ) -> Self | None:
        """An index that finds the share `recall` of the `top` nearest rows for queries like these, or None
        where the exact search would answer them sooner."""
        check_installed()
        count, cells = len(candidates), _cell_count(len(candidates))
        kmeans_cost = KMEANS_ROUNDS * KMEANS_ROWS_PER_CELL * cells * cells
        fixed_cost = kmeans_cost + count * cells + 2 * SAMPLE * count
        least_query_cost = 2 * cells + SCAN_COST * max(count / cells, top)
        if recall == 1 or fixed_cost + len(queries) * least_query_cost >= len(queries) * count:
            return None

        def exact(sample: Numbers) -> Found:
            values = queries[sample].values()
            return search(table, values, top, candidates=candidates, excluded=excluded[sample])

        # The fixed cost has made sure that there are enough queries for both samples.
        tuning, measuring = np.random.default_rng(0).choice(len(queries), (2, SAMPLE), replace=False)
        index = cls(table, candidates, top)
        index._choose_probes(queries[tuning], exact(tuning), recall)
        if 2 * cells + SCAN_COST * index._scanned >= count:
            return None
        index.recall = _recall(index.search(queries[measuring], excluded[measuring]), exact(measuring))
        return index

    def search(self, queries: Table, excluded: Numbers) -> Found:
        """Like the exact search. The scores are true cosines, but some of the nearest rows may be missed."""
        shape = len(queries), self.top
        found = Found(np.empty(shape, np.int64), np.empty(shape, np.float32))
        order = np.argsort(self._cells_of(queries), kind="stable")
        step = int(JOB_WORK / (SCAN_COST * self._scanned * self.table.size))

        def probe(lines: Numbers) -> None:
            found.rows[lines], found.scores[lines] = self._probe(queries[lines], excluded[lines])

        for _ in ordered_map(probe, (order[block] for block in slices(len(order), step))):
            pass
        # The cells of an outlier may hold too few rows to fill its list.
        short = np.flatnonzero(found.rows[:, -1] < 0)
        found.rows[short], found.scores[short] = search(
            self.table,
            queries[short].values(),
            self.top,
            candidates=self.candidates,
            excluded=excluded[short],
        )
        return found

    def _probe(self, queries: Table, excluded: Numbers) -> Found:
        with _faiss_threads(1):
            scores, rows = self._index.search(queries.normalised(), self.top + excluded.shape[1])
        is_dropped = rows < 0
        for column in excluded.T:
            is_dropped |= rows == column[:, None]
        rows[is_dropped], scores[is_dropped] = -1, -np.inf
        best = np.lexsort((rows, -scores))[:, : self.top]
        return Found(np.take_along_axis(rows, best, axis=1), np.take_along_axis(scores, best, axis=1))

    def _choose_probes(self, queries: Table, exact: Found, recall: float) -> None:
        """Sets the fewest cells to scan whose recall on the sample is `recall` plus two standard errors.

        A neighbour is found if its cell is among the query's nearest, so no trial search is needed.
        """
        nearest_cells = search(self._centroids, queries.values(), self.cells).rows
        cell_ranks = np.argsort(nearest_cells, axis=1)
        neighbours, places = np.unique(exact.rows, return_inverse=True)
        neighbour_cells = self._cells_of(self.table[neighbours])[places.reshape(exact.rows.shape)]
        ranks = np.take_along_axis(cell_ranks, neighbour_cells, axis=1)
        for probes in range(1, self.cells + 1):
            recalls = (ranks < probes).mean(axis=1)
            if recalls.mean() - 2 * recalls.std() / math.sqrt(len(recalls)) >= recall:
                break
        sizes = np.array([self._index.get_list_size(cell) for cell in range(self.cells)])
        self._index.nprobe = probes
        self._scanned = max(float(sizes[nearest_cells[:, :probes]].sum(axis=1).mean()), 1)

    def _cells_of(self, vectors: Table) -> Numbers:
        blocks = (vectors[block].values() for block in slices(len(vectors), BLOCK_VALUES // vectors.size))
        return np.concatenate([search(self._centroids, block, 1).rows[:, 0] for block in blocks])


def _cell_count(rows: int) -> int:
    """A query compares with every centroid and then with some cells' rows. The root balances the two."""
    return max(math.isqrt(rows), 1)


def _recall(found: Found, exact: Found) -> float:
    """The share of answers that score as high as the exact search's last, so that ties count as found."""
    return float(np.mean(found.scores >= exact.scores[:, -1:] - 1e-6))


@contextmanager
def _faiss_threads(count: int) -> Iterator[None]:
    """OpenMP keeps this setting for each thread, so the host program's other threads are not affected."""
    import faiss

    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(count)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)

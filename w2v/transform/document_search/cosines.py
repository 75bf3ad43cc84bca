"""The nearest documents by the cosine of their vectors."""

from collections.abc import Iterable, Iterator

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.ragged import Ragged
from w2v.transform.embed import Embedder
from w2v.vectors.search.exact import search


class Cosines:
    """The documents of `batches`, numbered from 0. A vector of zeros is neither offered nor answered."""

    def __init__(self, embedder: Embedder, batches: Iterable[Ragged]) -> None:
        self._embedder, self._table = embedder, embedder.table(batches)
        self._candidates = np.flatnonzero(self._table.norms)

    def search(self, queries: Ragged, top: int) -> Iterator[list[tuple[int, float]]]:
        """For each query, the nearest documents with their cosines."""
        return self._nearest(self._embedder.of_bags(queries), top)

    def like(self, document: int, top: int) -> list[tuple[int, float]]:
        return next(self._nearest(self._table.row(document)[None], top, np.array([[document]])))

    def _nearest(
        self, queries: Floats, top: int, excluded: Numbers | None = None
    ) -> Iterator[list[tuple[int, float]]]:
        found = search(self._table, queries, top, candidates=self._candidates, excluded=excluded)
        for query, rows, scores in zip(queries, *found, strict=True):
            is_answer = (rows >= 0) & query.any()
            yield list(zip(rows[is_answer].tolist(), scores[is_answer].tolist(), strict=True))

"""A parsed corpus as chunks of whole documents, for LSA and LDA, which never hold all of its ids."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np

from w2v.arrays import Floats, Ids
from w2v.corpus.ids import BLOCK_IDS, IdFile
from w2v.parallel import ordered_map

Result = TypeVar("Result")

# A chunk of one-word documents has a vector for every other id: 25 MB at size 100, on each thread.
CHUNK_IDS = 1 << 17


class DocumentChunks:
    """Each chunk ends at the first line end after a multiple of `length` ids."""

    def __init__(self, ids: IdFile, length: int = CHUNK_IDS) -> None:
        self.ids, self.documents = ids, 0
        cuts = [0]
        for start, block in zip(range(0, ids.length, BLOCK_IDS), ids.blocks(), strict=True):
            ends = start + 1 + np.flatnonzero(block == 0)
            self.documents += len(ends)
            cuts += ends[np.diff(ends // length, prepend=cuts[-1] // length) > 0].tolist()
        self.spans = list(pairwise(dict.fromkeys([*cuts, ids.length])))

    def map(self, function: Callable[[Ids], Result]) -> Iterator[Result]:
        """In order, and on threads."""
        return ordered_map(lambda span: function(self.ids.read(*span)), self.spans)


def stacked(batches: Iterable[Floats], count: int, size: int) -> Floats:
    """The `count` rows of all the batches, which are never in memory twice."""
    matrix, filled = np.empty((count, size), np.float32), 0
    for rows in batches:
        matrix[filled : filled + len(rows)] = rows
        filled += len(rows)
    return matrix

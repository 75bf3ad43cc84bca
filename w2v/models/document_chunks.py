"""A parsed corpus as chunks of whole documents, for LSA and LDA, which never hold all of its ids."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np

from w2v.arrays import Floats
from w2v.corpus.ids import BLOCK_IDS, IdFile, Ids
from w2v.io.inputs import PathLike
from w2v.parallel import ordered_map
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words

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


def save_document_vectors(
    names: Words, batches: Iterable[Floats], size: int, path: PathLike, format: str | None
) -> None:
    """The rows are in memory only once."""
    matrix, filled = np.empty((len(names), size), np.float32), 0
    for rows in batches:
        matrix[filled : filled + len(rows)] = rows
        filled += len(rows)
    Vectors(names, Table.of(matrix)).save(path, format)

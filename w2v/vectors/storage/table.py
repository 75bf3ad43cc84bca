"""Rows of floats wherever they lie: in a matrix, or between the words of a mapped file."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from w2v.vectors.storage.gather import gather, measure

Floats = NDArray[np.float32]
Numbers = NDArray[np.int64]
Selection = slice | NDArray[Any] | list[int]


@dataclass(frozen=True)
class Table:
    data: NDArray[np.uint8]
    offsets: Numbers
    size: int
    norms: Floats

    @classmethod
    def within(cls, data: NDArray[np.uint8], offsets: Numbers, size: int) -> Self:
        return cls(data, offsets, size, measure(data, offsets, size))

    @classmethod
    def of(cls, matrix: NDArray[Any]) -> Self:
        count, size = matrix.shape
        data = np.ascontiguousarray(matrix, np.float32).reshape(-1).view(np.uint8)
        return cls.within(data, np.arange(count) * (4 * size), size)

    def __len__(self) -> int:
        return len(self.offsets)

    def __getitem__(self, rows: Selection) -> Self:
        """Those rows, still in place."""
        offsets, norms = np.ascontiguousarray(self.offsets[rows]), np.ascontiguousarray(self.norms[rows])
        return type(self)(self.data, offsets, self.size, norms)

    def values(self) -> Floats:
        return gather(self.data, self.offsets, self.size)

    def normalised(self) -> Floats:
        """The rows at length 1. A row of zeros stays so."""
        return gather(self.data, self.offsets, self.size, self.norms)

    def first_not_finite(self) -> int | None:
        bad = np.flatnonzero(~np.isfinite(self.norms))
        return int(bad[0]) if len(bad) else None


def normalise_rows(matrix: NDArray[Any]) -> Floats:
    return Table.of(matrix).normalised()

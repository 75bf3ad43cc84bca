"""Vectors wherever they lie: in a matrix, or between the words of a mapped file."""

from collections.abc import Iterable
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from w2v.arrays import Bytes, Floats, Numbers, Selection
from w2v.vectors.storage.mapping import MappedFile
from w2v.vectors.storage.rows import gather, gather_one, measure, select, sum_groups

INT8_PEAK = 127


class Table:
    """Rows of `size` values, held as float32, float16 or int8. Whatever is read from it is float32.

    It never changes its rows, and reads them from any number of threads.
    """

    def __init__(
        self,
        data: Bytes,
        offsets: Numbers,
        size: int,
        norms: Floats | None = None,
        *,
        dtype: DTypeLike = np.float32,
        scales: Floats | None = None,
        mapping: MappedFile | None = None,
    ) -> None:
        """For the formats, which know where rows lie. Row i is scales[i] times the values at offsets[i]."""
        self.size, self.dtype = size, np.dtype(dtype)
        self._data, self._offsets, self._mapping = data, offsets, mapping
        self._norms, self._scales = norms, scales

    @classmethod
    def of(cls, matrix: NDArray[Any], size: int | None = None) -> Self:
        """The first `size` columns of `matrix`, or all. A contiguous float32 matrix is not copied."""
        count, columns = matrix.shape
        with np.errstate(over="ignore", invalid="ignore"):  # see first_not_finite
            data = np.ascontiguousarray(matrix, np.float32).reshape(-1).view(np.uint8)
        return cls(data, np.arange(count) * (4 * columns), size or columns)

    @classmethod
    def concatenate(cls, tables: Iterable[Self]) -> Self:
        """The rows of one or more tables of one kind. Those of a mapped file stay in place; others are
        copied as they come, so the tables never need to be in memory together."""
        rest = iter(tables)
        first = next(rest)
        copied, offsets, norms, scales = bytearray(), [], [], []
        for table in chain([first], rest):
            norms.append(table.norms)
            if table._scales is not None:
                scales.append(table._scales)
            if first._mapping:
                offsets.append(table._offsets)
            else:
                offsets.append(len(copied) + np.arange(len(table)) * first._row_bytes)
                copied += table.stored()[0].data
        return cls(
            first._data if first._mapping else np.frombuffer(copied, np.uint8),
            np.concatenate(offsets),
            first.size,
            np.concatenate(norms),
            dtype=first.dtype,
            scales=np.concatenate(scales) if scales else None,
            mapping=first._mapping,
        )

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, rows: Selection) -> Self:
        """Those rows, still in place. They may repeat."""
        if isinstance(rows, np.ndarray) and rows.dtype == np.int64:
            offsets, norms, scales = select(rows, self._offsets, self._norms, self._scales)
        else:
            offsets = np.ascontiguousarray(self._offsets[rows])
            norms, scales = _select(self._norms, rows), _select(self._scales, rows)
        return type(self)(
            self._data, offsets, self.size, norms, dtype=self.dtype, scales=scales, mapping=self._mapping
        )

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a deep copy holds each distinct row once, and nothing of a mapped file."""
        _, firsts, places = np.unique(self._offsets, return_index=True, return_inverse=True)
        data = self[firsts].stored()[0].reshape(-1).view(np.uint8)
        return vars(self) | {"_data": data, "_offsets": places * self._row_bytes, "_mapping": None}

    @property
    def norms(self) -> Floats:
        """Measured at the first use, and then kept, also by selections."""
        if self._norms is None:
            norms = self._checked(measure(self._data, self._offsets, self.size, self.dtype.itemsize))
            with np.errstate(over="ignore", invalid="ignore"):  # see first_not_finite
                self._norms = norms if self._scales is None else norms * np.abs(self._scales)
        return self._norms

    def first_not_finite(self) -> int | None:
        bad = np.flatnonzero(~np.isfinite(self.norms))
        return int(bad[0]) if len(bad) else None

    def row(self, number: int) -> Floats:
        scale = 1 if self._scales is None else self._scales.item(number)
        return self._checked(
            gather_one(self._data, self._offsets.item(number), self.size, self.dtype.itemsize, scale)
        )

    def values(self) -> Floats:
        """A new matrix."""
        return self._gather(None)

    def normalised(self) -> Floats:
        """A new matrix of the rows at length 1. A row of zeros stays so."""
        return self._gather(self.norms)

    def matrix(self) -> Floats:
        """A read-only matrix. It is a copy, unless the rows already form one in memory."""
        is_float_memory = self._mapping is None and self._scales is None and self.dtype == np.float32
        is_dense = len(self._data) == self._row_bytes * len(self) and (np.diff(self._offsets) > 0).all()
        if is_float_memory and is_dense:
            matrix = self._data.view(np.float32).reshape(-1, self.size)
        else:
            matrix = self.values()
        matrix.flags.writeable = False
        return matrix

    def sums(self, rows: NDArray[np.integer], counts: Numbers, weights: Floats | None = None) -> Floats:
        """The sum of the first counts[0] of `rows`, of the next counts[1], and so on.

        `weights` has a factor for each of `rows`.
        """
        if counts.sum() != len(rows):
            raise ValueError(f"the counts add up to {counts.sum()}, for {len(rows)} rows")
        if self._scales is not None:
            weights = self._scales[rows] if weights is None else self._scales[rows] * weights
        width = self.dtype.itemsize
        return self._checked(sum_groups(self._data, self._offsets[rows], self.size, width, weights, counts))

    def stored(self, dtype: DTypeLike | None = None) -> tuple[NDArray[Any], Floats | None]:
        """A new matrix of `dtype`, by default the table's own; and each row's scale, if it has one.

        Rounding to int8 gives each row's largest value the full range.
        """
        if dtype is None:
            values = gather(self._data, self._offsets, self.size, self.dtype.itemsize, None, None)
            return self._checked(values).astype(self.dtype, copy=False), self._scales
        values = self.values()
        if np.dtype(dtype) != np.int8:
            return values.astype(dtype, copy=False), None
        scales = np.abs(values).max(axis=1) / np.float32(INT8_PEAK)
        values /= np.where(scales > 0, scales, 1)[:, None]
        return np.rint(values).clip(-INT8_PEAK, INT8_PEAK).astype(np.int8), scales

    @property
    def _row_bytes(self) -> int:
        return self.size * self.dtype.itemsize

    def _gather(self, divisors: Floats | None) -> Floats:
        width = self.dtype.itemsize
        return self._checked(gather(self._data, self._offsets, self.size, width, self._scales, divisors))

    def _checked(self, result: Floats) -> Floats:
        """What was just read is valid only if the file has still not changed."""
        if self._mapping:
            self._mapping.check()
        return result


def normalise_rows(matrix: NDArray[Any]) -> Floats:
    return Table.of(matrix).normalised()


def _select(per_row: Floats | None, rows: Selection) -> Floats | None:
    return None if per_row is None else np.ascontiguousarray(per_row[rows])

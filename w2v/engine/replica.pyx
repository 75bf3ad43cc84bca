"""One worker's view of a shared matrix. merging.py gives the reasons.

`locate` is the only way to a row's address, so the executor decides which rows are copies, and a model or a
loss cannot get that wrong.
"""

cimport cython
from libc.string cimport memcpy

from w2v.kernel cimport active, fetch_to_read

import numpy as np

from w2v.engine.matrices import zero_rows

cdef enum:
    AHEAD = 4  # rows between fetching one and using it: a miss takes about as long as four copies


cdef class Replica:
    """corrections[row] * alpha is the share of the row's error that a worker corrects between two merges."""

    def __init__(self, matrix, corrections, int64_t local_rows):
        self.kernel, self.shared, self.corrections = active(), matrix, corrections
        self.width = matrix.shape[1]
        self.local = zero_rows(local_rows, self.width)  # placed near the core that first writes to it

    cdef void locate(self, const int32_t *numbers, int64_t count, float **rows) noexcept nogil:
        """Sets rows[i] to the address of row numbers[i]. It holds until the end of the chunk."""

    cdef void refresh(self) noexcept nogil:
        pass

    cdef void merge(self, int64_t chunks_done, float alpha) noexcept nogil:
        pass


@cython.final
cdef class HogwildReplica(Replica):
    """The first rows are private, each for its period of chunks. The rest are the shared ones."""

    def __init__(self, matrix, corrections, periods):
        super().__init__(matrix, corrections, len(periods))
        self.periods, self.base = periods, zero_rows(len(periods), self.width)

    cdef void locate(self, const int32_t *numbers, int64_t count, float **rows) noexcept nogil:
        cdef float *local = &self.local[0, 0]
        cdef float *shared = &self.shared[0, 0]
        cdef int64_t i, private = self.periods.shape[0], width = self.width
        for i in range(count):  # a choice of two bases is a conditional move; a branch could not be predicted
            rows[i] = (local if numbers[i] < private else shared) + numbers[i] * width

    cdef void refresh(self) noexcept nogil:
        cdef int64_t size = self.periods.shape[0] * self.width * sizeof(float)
        memcpy(&self.local[0, 0], &self.shared[0, 0], size)
        memcpy(&self.base[0, 0], &self.local[0, 0], size)

    cdef void merge(self, int64_t chunks_done, float alpha) noexcept nogil:
        """Merges the private rows whose period divides `chunks_done`, which for 0 is all of them."""
        cdef float *versions[2]
        cdef int64_t row, later, private = self.periods.shape[0]
        for row in range(private):
            if chunks_done & (self.periods[row] - 1):
                break
            later = min(row + AHEAD, private - 1)
            self.kernel.fetch(&self.shared[later, 0], self.width)
            self.kernel.fetch(&self.base[later, 0], self.width)
            versions[0], versions[1] = &self.local[row, 0], &self.shared[row, 0]
            self.kernel.merge(versions[0], &self.base[row, 0], versions, 2, self.width,
                              min(self.corrections[row] * alpha, 1))
            memcpy(versions[1], versions[0], self.width * sizeof(float))
            memcpy(&self.base[row, 0], versions[0], self.width * sizeof(float))


@cython.final
cdef class IsolatedReplica(Replica):
    """Never writes to the shared matrix: it claims a copy of each row that it locates. See rounds.pyx."""

    def __init__(self, matrix, corrections):
        super().__init__(matrix, corrections, len(matrix))  # memory that stays untouched costs nothing
        self.places, self.numbers = np.zeros(len(matrix), np.int32), np.zeros(len(matrix) + 1, np.int32)

    cdef void locate(self, const int32_t *numbers, int64_t count, float **rows) noexcept nogil:
        cdef int64_t i, place, copied = self.claimed, claimed = self.claimed, width = self.width
        cdef bint is_new
        for i in range(count):  # every store is made, because a branch on `is_new` could not be predicted
            place = self.places[numbers[i]]
            is_new = place == 0
            self.numbers[claimed] = numbers[i]
            claimed += is_new
            place += is_new * claimed
            self.places[numbers[i]] = place
            rows[i] = &self.local[0, 0] + (place - 1) * width
        for place in range(copied, claimed):
            fetch_to_read(&self.shared[self.numbers[min(place + AHEAD, claimed - 1)], 0], width)
            memcpy(&self.local[place, 0], &self.shared[self.numbers[place], 0], width * sizeof(float))
        self.claimed = claimed

    cdef void forget(self) noexcept nogil:
        """Drops its copies, once they have been merged."""
        cdef int64_t place
        for place in range(self.claimed):
            self.places[self.numbers[place]] = 0
        self.claimed = 0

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
    """`local` starts with the private rows, of which there is one for each of `takes`. merging.py explains
    those and `corrections`."""

    def __init__(self, matrix, corrections, int64_t local_rows, takes=np.zeros(0, np.float32), int workers=1):
        self.kernel, self.shared, self.width = active(), matrix, matrix.shape[1]
        self.corrections, self.takes, self.private, self.workers = corrections, takes, len(takes), workers
        # The system places these near the core that first writes to them.
        self.local, self.base = zero_rows(local_rows, self.width), zero_rows(self.private, self.width)

    @property
    def private_rows(self):
        """Right after a merge, these are all the state that a replica has."""
        return np.asarray(self.local)[: self.private]

    @private_rows.setter
    def private_rows(self, values):
        self.private_rows[:] = np.asarray(self.base)[:] = values

    cdef void locate(self, const int32_t *numbers, int64_t count, float **rows) noexcept nogil:
        """Sets rows[i] to the address of row numbers[i]. It holds until the end of the chunk."""

    cdef void refresh(self) noexcept nogil:
        memcpy(&self.local[0, 0], &self.shared[0, 0], self.private * self.width * sizeof(float))
        memcpy(&self.base[0, 0], &self.local[0, 0], self.private * self.width * sizeof(float))

    cdef void merge(self, int64_t chunks_done, float alpha) noexcept nogil:
        """Called after each chunk by a worker that runs freely."""

    cdef void exchange(self, int64_t row, float alpha) noexcept nogil:
        self.kernel.exchange(&self.shared[row, 0], &self.local[row, 0], &self.base[row, 0], self.width,
                             self.workers, min(self.corrections[row] * alpha, 1), self.takes[row])


@cython.final
cdef class HogwildReplica(Replica):
    """Each private row is merged after its period of chunks. The other rows are the shared ones."""

    def __init__(self, matrix, corrections, takes, int workers, periods):
        super().__init__(matrix, corrections, len(takes), takes, workers)
        self.periods = periods

    cdef void locate(self, const int32_t *numbers, int64_t count, float **rows) noexcept nogil:
        cdef float *local = &self.local[0, 0]
        cdef float *shared = &self.shared[0, 0]
        cdef int64_t i, private = self.private, width = self.width
        for i in range(count):  # a choice of two bases is a conditional move; a branch could not be predicted
            rows[i] = (local if numbers[i] < private else shared) + numbers[i] * width

    cdef void merge(self, int64_t chunks_done, float alpha) noexcept nogil:
        """Merges the private rows whose period divides `chunks_done`, which for 0 is all of them."""
        cdef int64_t row, later
        for row in range(self.private):
            if chunks_done & (self.periods[row] - 1):
                break
            later = min(row + AHEAD, self.private - 1)
            self.kernel.fetch(&self.shared[later, 0], self.width)
            self.exchange(row, alpha)


@cython.final
cdef class IsolatedReplica(Replica):
    """Never writes to the shared matrix: it claims a copy of each row that it locates. See rounds.pyx."""

    def __init__(self, matrix, corrections, takes=np.zeros(0, np.float32), int workers=1):
        super().__init__(matrix, corrections, len(matrix), takes, workers)  # untouched memory costs nothing
        places = np.zeros(len(matrix), np.int32)
        places[: self.private] = 1 + np.arange(self.private)
        self.places, self.numbers, self.claimed = places, np.zeros(len(matrix) + 1, np.int32), self.private
        self.refresh()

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
        """Drops the round's copies, once they have been merged."""
        cdef int64_t place
        for place in range(self.private, self.claimed):
            self.places[self.numbers[place]] = 0
        self.claimed = self.private

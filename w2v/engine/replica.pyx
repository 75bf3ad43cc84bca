"""One worker's view of a shared matrix. See sharing.py for the reasons."""

cimport cython
from libc.stdint cimport uint32_t, uint64_t

from w2v.kernel cimport LINE, active, prefetch
from w2v.engine.random cimport below

import numpy as np

from w2v.engine.matrices import zero_rows

cdef enum:
    AHEAD = 4    # rows between fetching and using one
    BATCH = 256  # rows sorted into parts at a time


@cython.final
cdef class Replica:
    """`local` starts with the private rows. In isolation, copies of the round's other rows follow them."""

    def __init__(self, matrix, plan):
        self.kernel, self.shared, self.isolated = active(), matrix, plan.isolated
        self.periods, self.give, self.take = plan.periods, plan.give, plan.take
        self.private = self.claimed = self.copied = len(plan.rows)
        room = len(matrix) if self.isolated else self.private  # memory that stays untouched costs nothing
        self.local, self.base = zero_rows(room, matrix.shape[1]), zero_rows(self.private, matrix.shape[1])
        self.private_rows = matrix[plan.rows]
        numbers, places = np.zeros(room + 1, np.int32), np.full(room, -1, np.int32)
        numbers[: self.private], places[plan.rows] = plan.rows, np.arange(self.private)
        self.numbers, self.places = numbers, places

    @property
    def private_rows(self):
        """Right after a merge, these are all the state that there is."""
        return np.asarray(self.local)[: self.private]

    @private_rows.setter
    def private_rows(self, values):
        self.private_rows[:] = np.asarray(self.base)[:] = values

    cdef void merge(self, int64_t chunks_done) noexcept nogil:
        """Merges the private rows whose period divides `chunks_done`, which for 0 is all of them."""
        cdef int64_t place
        for place in range(self.private):
            if chunks_done & (self.periods[place] - 1):
                break
            self.merge_row(place)

    cdef void merge_row(self, int64_t place) noexcept nogil:
        self.kernel.merge(&self.shared[self.numbers[place], 0], &self.local[place, 0], &self.base[place, 0],
                          self.shared.shape[1], self.give[place], self.take[place])

    cdef void start_round(self) noexcept nogil:
        self.claimed = self.copied = self.private

    cdef void copy_claimed(self) noexcept nogil:
        cdef int64_t place, d, width = self.shared.shape[1]
        cdef float *source
        cdef float *target
        for place in range(self.copied, self.claimed):
            fetch_to_read(&self.shared[self.numbers[min(place + AHEAD, self.claimed - 1)], 0], width)
            source, target = &self.shared[self.numbers[place], 0], &self.local[place, 0]
            for d in range(width):
                target[d] = source[d]
        self.copied = self.claimed

    cdef void end_round(self) noexcept nogil:
        """Turns each copy into the amount to take from the shared row."""
        cdef int64_t place, d, width = self.shared.shape[1]
        cdef float *old
        cdef float *new
        for place in range(self.private, self.claimed):
            fetch_to_read(&self.shared[self.numbers[min(place + AHEAD, self.claimed - 1)], 0], width)
            old, new = &self.shared[self.numbers[place], 0], &self.local[place, 0]
            for d in range(width):
                new[d] = old[d] - new[d]
            self.places[self.numbers[place]] = -1

    cdef void publish(self, int part, int parts) noexcept nogil:
        """Applies the round's changes to one part of the shared rows."""
        cdef int64_t mine[BATCH + 1]
        cdef int64_t place, later, i, d, count, start = 0, width = self.shared.shape[1]
        cdef float *target
        cdef float *change
        while start < self.claimed:
            count = 0
            while start < self.claimed and count < BATCH:
                mine[count] = start
                count += below(<uint64_t>self.numbers[start] * 0x9E3779B97F4A7C15ULL, parts) == <uint32_t>part
                start += 1
            for i in range(count):
                place, later = mine[i], mine[min(i + AHEAD, count - 1)]
                self.kernel.fetch(&self.shared[self.numbers[later], 0], width)
                fetch_to_read(&self.local[later, 0], width)
                if place < self.private:
                    self.merge_row(place)
                    continue
                target, change = &self.shared[self.numbers[place], 0], &self.local[place, 0]
                for d in range(width):
                    target[d] -= change[d]


cdef inline void fetch_to_read(const float *row, int64_t width) noexcept nogil:
    cdef int64_t line
    for line in range(width // LINE):
        prefetch(row + line * LINE)

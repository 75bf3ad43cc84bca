"""A worker's views of a matrix that is spread over ranks."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from w2v.engine.replica cimport Replica

from w2v.engine.matrices import zero_rows

cdef enum:
    BATCH = 256  # rows that are looked up at once, so that their cache misses overlap


@cython.final
cdef class CachedReplica(Replica):
    """Row n is row places[n] of the rank's cache, which its threads share through `inner` replicas."""

    cdef Replica inner
    cdef const int32_t[::1] places

    def __init__(self, Replica inner, places):
        self.inner, self.places = inner, places

    def move_to(self, cache):
        """The cache has grown."""
        self.inner.shared = cache

    cdef void locate(self, const int32_t *numbers, int64_t count, float **rows) noexcept nogil:
        cdef int32_t found[BATCH]
        cdef const int32_t *places = &self.places[0]
        cdef int64_t i, length, start = 0
        while start < count:
            length = min(count - start, BATCH)
            for i in range(length):
                found[i] = places[numbers[start + i]]
            self.inner.locate(found, length, rows + start)
            start += length

    cdef void refresh(self) noexcept nogil:
        self.inner.refresh()

    cdef void merge(self, int64_t chunks_done, float alpha) noexcept nogil:
        self.inner.merge(chunks_done, alpha)


@cython.final
cdef class MarkingReplica(Replica):
    """For a rehearsal: it marks each row that is asked for, and gives the same spare row for all."""

    cdef uint8_t[::1] marks

    def __init__(self, marks, int64_t width):
        self.marks, self.local = marks, zero_rows(1, width)

    cdef void locate(self, const int32_t *numbers, int64_t count, float **rows) noexcept nogil:
        cdef uint8_t *marks = &self.marks[0]
        cdef float *spare = &self.local[0, 0]
        cdef uint8_t *mark
        cdef uint8_t unused
        cdef int64_t i
        for i in range(count):
            # Storing only what changes leaves the cache lines shared between cores. A choice of two addresses
            # is a conditional move; a branch could not be predicted.
            mark = marks + numbers[i]
            (&unused if mark[0] else mark)[0] = 1
            rows[i] = spare

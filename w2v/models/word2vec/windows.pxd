cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from w2v.kernel cimport Gap


cdef struct Window:
    int32_t centre, start, end  # places in `words`: the context is [start, end) without the centre


@cython.final
cdef class Windows:
    cdef int descriptor, radius, strands
    cdef bint shrinks, looks_left, looks_right
    cdef int64_t length, chunk_length, margin
    cdef const uint32_t[::1] keep
    cdef int32_t[::1] ids, words, lines, line_starts
    cdef int32_t[:, ::1] table
    cdef Window *windows
    cdef int word_count, count
    cdef readonly int64_t tokens
    cdef Gap gap

    cdef int load(self, int64_t chunk, uint64_t *random) except -1 nogil
    cdef int thin(self, int64_t start, int64_t end, uint64_t *random) noexcept nogil

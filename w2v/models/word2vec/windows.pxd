cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t

from w2v.engine.memory cimport Arena, Gap


cdef struct Window:
    int32_t centre, start, end  # places in `words`: the context is [start, end) without the centre


@cython.final
cdef class Windows:
    cdef Arena arena
    cdef int descriptor, radius, strands
    cdef bint shrinks, looks_left, looks_right
    cdef int64_t length, chunk_length, margin
    cdef const uint32_t[::1] thresholds
    cdef int32_t *ids
    cdef int32_t *words
    cdef int32_t *lines
    cdef int32_t *line_starts
    cdef Window *windows
    cdef int word_count, count
    cdef float contexts  # the usual size of a window on the chunk's longest line
    cdef readonly int most_words
    cdef Gap gap

    cdef int load(self, int64_t chunk, uint64_t *random) except -1 nogil
    cdef int subsample(self, int64_t start, int64_t end, uint64_t *random) noexcept nogil
    cdef void draw_windows(self, int first, int last, uint64_t *random) noexcept nogil

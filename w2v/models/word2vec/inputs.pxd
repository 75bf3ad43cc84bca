from libc.stdint cimport int32_t, uint8_t, uint16_t

from w2v.engine.memory cimport Arena, Gap
from w2v.engine.replica cimport Replica


cdef class Inputs:
    cdef Arena arena
    cdef Replica replica
    cdef float **rows  # for each of the chunk's words
    cdef float *rates
    cdef uint16_t *counts
    cdef const float[::1] damping
    cdef const uint8_t[::1] is_given
    cdef float given_rate, thaw_alpha
    cdef Gap gap

    cdef void start(self, const int32_t *words, int count, float alpha) noexcept nogil
    cdef void locate(self, const int32_t *words, int count) noexcept nogil
    cdef void load(self) noexcept nogil
    cdef void finish(self) noexcept nogil

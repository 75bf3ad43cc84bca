from libc.stdint cimport int32_t, uint8_t, uint16_t

from w2v.engine.memory cimport Arena, Gap
from w2v.engine.replica cimport Replica


cdef class Inputs:
    cdef Arena arena
    cdef Replica replica
    cdef float **rows  # for each of the chunk's words
    cdef float *dampings
    cdef float *rates  # the dampings, unless some words are given
    cdef float *step_dampings  # of the learning rate, where each word is the target
    cdef float *spare_rates
    cdef uint16_t *counts
    cdef int span, examples
    cdef const uint8_t[::1] is_given
    cdef float safe_repeats, given_rate, thaw_alpha
    cdef Gap gap

    cdef void start(self, const int32_t *words, int count, float contexts, float alpha) noexcept nogil
    cdef void damp(self, const int32_t *words, int start, int stop, float contexts) noexcept nogil
    cdef const float *rates_within(self, float damping, int start, int stop) noexcept nogil
    cdef void locate(self, const int32_t *words, int count) noexcept nogil
    cdef void load(self) noexcept nogil
    cdef void finish(self) noexcept nogil

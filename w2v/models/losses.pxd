from libc.stdint cimport int32_t, int64_t, uint64_t

from w2v.engine.memory cimport Arena
from w2v.engine.replica cimport Replica
from w2v.kernel cimport Batch


cdef class Loss:
    cdef Arena arena
    cdef Replica replica
    cdef readonly int most_outputs
    cdef bint has_offsets, ranks

    cdef void prepare(self, const int32_t *words, int count, uint64_t *random) noexcept nogil
    cdef void rehearse(self, int64_t examples) noexcept nogil
    cdef void choose(self, Batch *batch, int target, int coming) noexcept nogil

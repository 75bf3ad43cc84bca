from libc.stdint cimport int32_t, uint32_t, uint64_t

from w2v.kernel cimport Outputs
from w2v.engine.replica cimport Replica
from w2v.models.word2vec.windows cimport Windows


cdef class Loss:
    cdef Replica rows
    cdef readonly int most_rows

    cdef void prepare(self, Windows windows, int tiles, uint64_t *random) noexcept nogil
    cdef void choose(self, Outputs *outputs, const int32_t *words, const uint32_t *inputs,
                     int count) noexcept nogil

cimport cython
from libc.stdint cimport int32_t, int64_t, uintptr_t

from w2v.kernel cimport Gap, Kernel
from w2v.engine.replica cimport Replica
from w2v.models.word2vec.windows cimport Windows


@cython.final
cdef class Pooling:
    cdef const Kernel *kernel
    cdef Replica own, ngrams
    cdef const int64_t[::1] starts
    cdef const int32_t[::1] members
    cdef const float[::1] own_rates, ngram_rates
    cdef int32_t[::1] places, words  # 1 + a word's place in `means`, or 0; and the reverse
    cdef float[:, ::1] means, old_means
    cdef uintptr_t[::1] rows
    cdef float[::1] rates
    cdef int size, count
    cdef Gap gap

    cdef void pool(self, Windows windows, float **word_rows) noexcept nogil
    cdef void spread(self) noexcept nogil
    cdef int list_rows(self, int place) noexcept nogil

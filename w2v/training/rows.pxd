cimport cython
from libc.stdint cimport int64_t

from w2v.kernel cimport Kernel


@cython.final
cdef class Rows:
    cdef const Kernel *kernel
    cdef float[:, ::1] shared, local, base
    cdef const float[::1] give, take
    cdef const int64_t[::1] periods

    cdef void merge(self, int64_t chunks_done) noexcept nogil


cdef inline float *row(Rows rows, int64_t number) noexcept nogil:
    # Choosing between two bases compiles to a conditional move. A branch here could not be predicted.
    cdef float *local = &rows.local[0, 0]
    cdef float *shared = &rows.shared[0, 0]
    return (local if number < rows.local.shape[0] else shared) + number * rows.shared.shape[1]

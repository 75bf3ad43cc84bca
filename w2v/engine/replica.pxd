cimport cython
from libc.stdint cimport int32_t, int64_t

from w2v.engine.memory cimport Gap
from w2v.kernel cimport Kernel


cdef class Replica:
    cdef const Kernel *kernel
    cdef float[:, ::1] shared, local, base
    cdef const float[::1] corrections
    cdef const float[::1] takes
    cdef int64_t width, private
    cdef int workers

    cdef void locate(self, const int32_t *numbers, int64_t count, float **rows) noexcept nogil
    cdef void refresh(self) noexcept nogil
    cdef void merge(self, int64_t chunks_done, float alpha) noexcept nogil
    cdef void exchange(self, int64_t row, float alpha) noexcept nogil


@cython.final
cdef class HogwildReplica(Replica):
    cdef const int64_t[::1] periods


@cython.final
cdef class IsolatedReplica(Replica):
    cdef int32_t[::1] places, numbers  # 1 + a row's place in `local`, or 0; and the reverse
    cdef int64_t claimed
    cdef Gap gap

    cdef void forget(self) noexcept nogil

cimport cython
from cpython.pythread cimport PyThread_type_lock
from libc.stdint cimport int64_t


@cython.final
cdef class Barrier:
    cdef PyThread_type_lock guard
    cdef PyThread_type_lock *gates  # one for each thread, which it sleeps on
    cdef char *is_waiting
    cdef int threads, waiting
    cdef bint is_broken

    cdef bint wait(self, int thread) noexcept nogil
    cdef void break_open(self) noexcept nogil
    cdef void open_gates(self) noexcept nogil


@cython.final
cdef class Tickets:
    cdef int64_t taken

    cdef int64_t take(self) noexcept nogil
    cdef void reset(self) noexcept nogil

cimport cython
from libc.stdint cimport int64_t


# The last field of an object that a worker writes to. The allocator puts the workers' objects side by side,
# and two of them on one cache line cost a fifth of the speed.
cdef struct Gap:
    char unused[128]


@cython.final
cdef class Arena:
    cdef list blocks

    cdef void *allocate(self, int64_t count, int64_t item_bytes) except NULL

from libc.stdint cimport int64_t


cdef int read_at(int descriptor, void *into, int64_t size, int64_t at) except -1 nogil

from libc.errno cimport errno
from libc.stdint cimport int64_t
from libc.string cimport strerror
from posix.unistd cimport pread


cdef inline int read_at(int descriptor, void *into, int64_t size, int64_t at) except -1 nogil:
    """Reads part of a temporary file, which many threads may do at once."""
    if pread(descriptor, into, size, at) != size:
        with gil:
            from w2v.errors import InputError
            raise InputError(f"cannot read a temporary file: {strerror(errno).decode()}")
    return 0

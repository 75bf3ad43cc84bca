"""Scratch memory for workers."""

cimport cython
from libc.stdint cimport uintptr_t

from w2v.engine.matrices import zero_rows


@cython.final
cdef class Arena:
    """Owns blocks of zeros until it is collected."""

    def __cinit__(self):
        self.blocks = []

    cdef void *allocate(self, int64_t count, int64_t item_bytes) except NULL:
        """On cache lines that nothing else uses, with a `Gap` of spare room at the end."""
        block = zero_rows(1, (count * item_bytes + sizeof(Gap)) // sizeof(float) + 1)
        self.blocks.append(block)
        return <void *><uintptr_t>block.ctypes.data

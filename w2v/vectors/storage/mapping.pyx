"""A mapped file that may be overwritten or cut short by another program.

A page that the file no longer has reads as zeros (see csrc/system.h), and `check` then rejects what was read.
"""

from cpython.buffer cimport PyBuffer_FillInfo
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc

import os

from w2v.errors import InputError

cdef extern from "system.h":
    ctypedef struct State "w2v_file_state":
        int64_t size, modified

    ctypedef struct Region "w2v_region":
        char *start
        int64_t length
        bint has_faulted
        Region *next

    Region *regions "w2v_regions"
    int get_state "w2v_get_state"(int descriptor, State *state)
    int map_file "w2v_map"(int descriptor, Region *region)
    void unmap "w2v_unmap"(char *start, int64_t length)
    int close(int descriptor)
    object raise_error "w2v_raise"(int error)


cdef Region *free_region() except NULL:
    global regions
    cdef Region *region = regions
    while region and region.start:
        region = region.next
    if not region:
        region = <Region *>calloc(1, sizeof(Region))
        if not region:
            raise MemoryError()
        region.next = regions
        regions = region
    return region


cdef class MappedFile:
    """A read-only buffer. Call `check` after reading from it, and before trusting what was read."""

    cdef Region *region
    cdef State state
    cdef int descriptor
    cdef str name

    def __cinit__(self, int descriptor, str name):
        self.descriptor, self.name = -1, name
        self.descriptor = os.dup(descriptor)
        cdef int error = get_state(descriptor, &self.state)
        if error:
            raise_error(error)
        cdef Region *region = free_region()
        region.length, region.has_faulted = self.state.size, False
        error = map_file(descriptor, region)
        if error:
            raise_error(error)
        self.region = region

    def __dealloc__(self):
        cdef char *start
        if self.region:
            start, self.region.start = self.region.start, NULL
            unmap(start, self.region.length)
        if self.descriptor >= 0:
            close(self.descriptor)

    def __getbuffer__(self, Py_buffer *buffer, int flags):
        PyBuffer_FillInfo(buffer, self, self.region.start, self.region.length, 1, flags)

    def check(self):
        """A write sets the file's time before it changes any byte. Renaming or deleting changes neither."""
        cdef State now = self.state
        if (
            self.region.has_faulted
            or get_state(self.descriptor, &now)
            or now.size != self.state.size
            or now.modified != self.state.modified
        ):
            raise InputError(
                f"{self.name} was overwritten or cut short while in use; load it again. "
                "To update a file that is in use, write a new one and rename it"
            )

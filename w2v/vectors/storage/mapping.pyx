"""A mapped file that may be overwritten or cut short by another program.

Reading a page that a file no longer has raises SIGBUS, which would end the process. Here the handler puts
zeros in its place, so the read finishes, and `check` then rejects what was read.
"""

from cpython.buffer cimport PyBuffer_FillInfo
from cpython.exc cimport PyErr_SetFromErrno
from libc.signal cimport SIG_DFL, SIGBUS, raise_, signal
from libc.stdint cimport int64_t
from libc.stdlib cimport calloc
from posix.mman cimport MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_PRIVATE, MAP_SHARED, PROT_READ, mmap, munmap
from posix.signal cimport SA_ONSTACK, SA_SIGINFO, sigaction, sigaction_t, sigemptyset, siginfo_t
from posix.stat cimport fstat, struct_stat
from posix.unistd cimport close

import os

from w2v.errors import InputError

cdef extern from * nogil:
    """
    #ifdef __APPLE__
    #define st_mtim st_mtimespec
    #endif
    #define MODIFIED_NS(status) ((int64_t)((status)->st_mtim.tv_sec * 1000000000ULL + (status)->st_mtim.tv_nsec))
    """
    int64_t MODIFIED_NS(struct_stat *status)


cdef struct Region:
    char *start  # NULL while the entry is free
    int64_t length
    bint has_faulted
    Region *next

# The handler may walk this list at any moment, so entries are reused but never freed. The GIL guards changes.
cdef Region *regions = NULL
cdef sigaction_t earlier_action
cdef bint has_passed_on = False


cdef void on_bus_error(int number, siginfo_t *info, void *context) noexcept nogil:
    global has_passed_on
    cdef char *address = <char *>info.si_addr
    cdef Region *region = regions
    while region:
        if region.start and region.start <= address < region.start + region.length:
            region.has_faulted = True
            if mmap(region.start, region.length, PROT_READ, MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED:
                return
        region = region.next
    # It is not ours. The earlier handler gets one turn, since it may hand the signal back.
    if has_passed_on:
        signal(SIGBUS, SIG_DFL)
    else:
        has_passed_on = True
        sigaction(SIGBUS, &earlier_action, NULL)
    raise_(SIGBUS)


cdef void install_handler() noexcept:
    """Again for each file, in case a handler such as faulthandler's has taken its place."""
    global earlier_action
    cdef sigaction_t action, current
    sigaction(SIGBUS, NULL, &current)
    if <void *>current.sa_sigaction != <void *>on_bus_error:
        action = earlier_action = current
        action.sa_sigaction, action.sa_flags = on_bus_error, SA_SIGINFO | SA_ONSTACK
        sigemptyset(&action.sa_mask)
        sigaction(SIGBUS, &action, NULL)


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
    cdef int descriptor
    cdef int64_t modified
    cdef str name

    def __cinit__(self, int descriptor, str name):
        cdef struct_stat status
        self.descriptor, self.name = -1, name
        self.descriptor = os.dup(descriptor)
        cdef Region *region = free_region()
        if fstat(descriptor, &status):
            PyErr_SetFromErrno(OSError)
        cdef void *start = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, descriptor, 0)
        if start == MAP_FAILED:
            PyErr_SetFromErrno(OSError)
        region.length, region.has_faulted = status.st_size, False
        region.start = <char *>start
        self.region, self.modified = region, MODIFIED_NS(&status)
        install_handler()

    def __dealloc__(self):
        cdef char *start
        if self.region:
            start, self.region.start = self.region.start, NULL
            munmap(start, self.region.length)
        if self.descriptor >= 0:
            close(self.descriptor)

    def __getbuffer__(self, Py_buffer *buffer, int flags):
        PyBuffer_FillInfo(buffer, self, self.region.start, self.region.length, 1, flags)

    def check(self):
        """A write sets the file's time before it changes any byte. Renaming or deleting changes neither."""
        cdef struct_stat status
        if (
            self.region.has_faulted
            or fstat(self.descriptor, &status)
            or status.st_size != self.region.length
            or MODIFIED_NS(&status) != self.modified
        ):
            raise InputError(
                f"{self.name} was overwritten or cut short while in use; load it again. "
                "To update a file that is in use, write a new one and rename it"
            )

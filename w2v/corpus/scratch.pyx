"""Reads and writes at given places in a temporary file, which many threads may do at once.

These calls pass by the file's buffer, and on Windows they move its position. So flush what was written as a
stream before using them, and do not use the file as a stream afterwards.
"""

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_FromStringAndSize

from w2v.errors import InputError

cdef extern from "system.h":
    int move_at "w2v_move_at"(int descriptor, char *data, int64_t size, int64_t at, bint writes, int64_t *moved) nogil
    object raise_error "w2v_raise"(int error)


cdef int read_at(int descriptor, void *into, int64_t size, int64_t at) except -1 nogil:
    cdef int64_t moved
    cdef int error = move_at(descriptor, <char *>into, size, at, False, &moved)
    if error or moved < size:
        with gil:
            fail_to_read(error)
    return 0


cdef fail_to_read(int error):
    reason = "it is cut off"
    try:
        if error:
            raise_error(error)
    except OSError as failure:
        reason = failure.strerror
    raise InputError(f"cannot read a temporary file: {reason}")


def read_bytes(file, int64_t at, int64_t size):
    content = PyBytes_FromStringAndSize(NULL, size)
    cdef char *into = content
    cdef int descriptor = file.fileno()
    with nogil:
        read_at(descriptor, into, size, at)
    return content


def read_into(file, int64_t at, values):
    """Fills a contiguous array, as far as the file reaches."""
    move_array(file.fileno(), at, values, False)


def write_at(file, int64_t at, values):
    """Writes a contiguous array."""
    move_array(file.fileno(), at, values, True)


cdef move_array(int descriptor, int64_t at, values, bint writes):
    cdef int error
    cdef int64_t moved
    cdef Py_buffer view
    PyObject_GetBuffer(values, &view, PyBUF_SIMPLE if writes else PyBUF_WRITABLE)
    with nogil:
        error = move_at(descriptor, <char *>view.buf, view.len, at, writes, &moved)
    PyBuffer_Release(&view)
    if error:
        raise_error(error)

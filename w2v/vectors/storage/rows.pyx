"""Loops over rows of float32, float16 or int8 values that lie at any byte offsets. Results are float32."""

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from libc.math cimport INFINITY, sqrtf
from libc.stdint cimport int64_t, uint8_t, uint16_t
from libc.string cimport memcpy

from w2v.kernel cimport Kernel, active, prefetch

import numpy as np

cdef enum:  # bytes a value
    FLOAT16 = 2
    FLOAT32 = 4

cdef enum:
    AHEAD = 8  # rows between fetching one and using it
    CACHE_LINE = 64

cdef extern from "widen.h" nogil:
    ctypedef void (*Widen "w2v_widen")(
        const uint8_t *row, int size, int width, float factor, bint adds, float *out
    ) noexcept nogil
    Widen best_widen "w2v_best_widen"()

cdef Widen widen = best_widen()
cdef object new_array = np.empty, float32 = np.dtype(np.float32)


cdef inline void fetch_row(const uint8_t *row, int64_t length) noexcept nogil:
    cdef int64_t line
    for line in range(length // CACHE_LINE + 1):
        prefetch(row + CACHE_LINE * line)


def select(const int64_t[:] rows, const int64_t[::1] offsets, const float[::1] norms, const float[::1] scales):
    """Those rows of the three arrays; the last two may be None.

    NumPy would give up the GIL for each, and a search's threads then spend a tenth of their time waiting for it.
    """
    cdef int64_t i, row, count = rows.shape[0]
    offset_array = np.empty(count, np.int64)
    norm_array = None if norms is None else np.empty(count, np.float32)
    scale_array = None if scales is None else np.empty(count, np.float32)
    cdef int64_t[::1] new_offsets = offset_array
    cdef float[::1] new_norms = norm_array, new_scales = scale_array
    for i in range(count):
        row = rows[i] + offsets.shape[0] if rows[i] < 0 else rows[i]
        if not 0 <= row < offsets.shape[0]:
            raise IndexError(rows[i])
        new_offsets[i] = offsets[row]
        if norms is not None:
            new_norms[i] = norms[row]
        if scales is not None:
            new_scales[i] = scales[row]
    return offset_array, norm_array, scale_array


def gather(
    const uint8_t[::1] data,
    const int64_t[::1] offsets,
    int size,
    int width,
    const float[::1] scales,
    const float[::1] divisors,
):
    """The rows as a matrix, each times its scale, and over its divisor unless that is 0. Both may be None."""
    result = np.empty((offsets.shape[0], size), np.float32)
    cdef float[:, ::1] rows = result
    cdef float factor
    cdef int64_t i
    with nogil:
        for i in range(offsets.shape[0]):
            fetch_row(&data[offsets[min(i + AHEAD, offsets.shape[0] - 1)]], size * width)
            factor = 1 / divisors[i] if divisors is not None and divisors[i] else 1
            if scales is not None:
                factor *= scales[i]
            widen(&data[offsets[i]], size, width, factor, False, &rows[i, 0])
    return result


cdef void *first_byte(array) except? NULL:
    """Of a contiguous array that the caller holds. A typed memoryview would take longer than copying a row."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_SIMPLE)
    cdef void *start = view.buf
    PyBuffer_Release(&view)
    return start


def gather_one(data, int64_t offset, int size, int width, float scale):
    row = new_array(size, float32)
    widen(<uint8_t *>first_byte(data) + offset, size, width, scale, False, <float *>first_byte(row))
    return row


def measure(const uint8_t[::1] data, const int64_t[::1] offsets, int size, int width):
    """The norm of each row."""
    result = np.empty(offsets.shape[0], np.float32)
    cdef float[::1] norms = result, widened = np.empty(size, np.float32)
    cdef const Kernel *kernel = active()
    cdef const uint8_t *row
    cdef int64_t i
    with nogil:
        for i in range(offsets.shape[0]):
            row = &data[offsets[i]]
            if width == FLOAT32:
                norms[i] = sqrtf(kernel.squared_length(row, size))
                continue
            widen(row, size, width, 1, False, &widened[0])
            norms[i] = sqrtf(kernel.squared_length(&widened[0], size))
            if width == FLOAT16 and norms[i] >= 65536 and not are_finite_halves(row, size):
                norms[i] = INFINITY
    return result


cdef bint are_finite_halves(const uint8_t *row, int size) noexcept nogil:
    cdef uint16_t half
    cdef int64_t j
    for j in range(size):
        memcpy(&half, row + 2 * j, 2)
        if half & 0x7C00 == 0x7C00:
            return False
    return True


def sum_groups(
    const uint8_t[::1] data,
    const int64_t[::1] offsets,
    int size,
    int width,
    const float[::1] weights,
    const int64_t[::1] counts,
):
    """The sum of the first counts[0] rows, of the next counts[1], and so on. `weights` may be None."""
    result = np.zeros((counts.shape[0], size), np.float32)
    cdef float[:, ::1] sums = result
    cdef int64_t i, at = 0
    with nogil:
        for i in range(counts.shape[0]):
            for _ in range(counts[i]):
                fetch_row(&data[offsets[min(at + AHEAD, offsets.shape[0] - 1)]], size * width)
                widen(&data[offsets[at]], size, width, 1 if weights is None else weights[at], True, &sums[i, 0])
                at += 1
    return result

"""Loops over rows of float32, float16 or int8 values that lie at any byte offsets. Results are float32."""

from libc.math cimport INFINITY, sqrtf
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from w2v.kernel cimport Kernel, active, prefetch

import numpy as np

cdef enum:  # bytes a value
    INT8 = 1
    FLOAT16 = 2
    FLOAT32 = 4

cdef enum:
    AHEAD = 8  # rows between fetching one and using it
    CACHE_LINE = 64


cdef inline float value_at(const uint8_t *row, int64_t column, int width) noexcept nogil:
    """Without branches once `width` is a constant, so that the compiler vectorises the caller's loop."""
    cdef float value
    cdef int16_t half
    cdef uint32_t bits
    if width == INT8:
        return <int8_t>row[column]
    if width == FLOAT32:
        memcpy(&value, row + 4 * column, 4)
        return value
    # Move the sign, exponent and fraction to a float's places. The exponents' biases differ by 112.
    # Infinity and NaN come out as 65,536 or more, above any finite float16.
    memcpy(&half, row + 2 * column, 2)
    bits = (<uint32_t>half << 13) & 0x8FFFE000u
    memcpy(&value, &bits, 4)
    return value * <float>5192296858534827628530496329220096.0


cdef inline void widen(const uint8_t *row, int size, int width, float factor, float *out) noexcept nogil:
    cdef int64_t j
    if width == FLOAT32:
        for j in range(size):
            out[j] = value_at(row, j, FLOAT32) * factor
    elif width == FLOAT16:
        for j in range(size):
            out[j] = value_at(row, j, FLOAT16) * factor
    else:
        for j in range(size):
            out[j] = value_at(row, j, INT8) * factor


cdef inline void add(const uint8_t *row, int size, int width, float factor, float *total) noexcept nogil:
    cdef int64_t j
    if width == FLOAT32:
        for j in range(size):
            total[j] += value_at(row, j, FLOAT32) * factor
    elif width == FLOAT16:
        for j in range(size):
            total[j] += value_at(row, j, FLOAT16) * factor
    else:
        for j in range(size):
            total[j] += value_at(row, j, INT8) * factor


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
            factor = 1 / divisors[i] if divisors is not None and divisors[i] else 1
            if scales is not None:
                factor *= scales[i]
            widen(&data[offsets[i]], size, width, factor, &rows[i, 0])
    return result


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
            widen(row, size, width, 1, &widened[0])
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
    cdef const uint8_t *later
    cdef int64_t i, line, at = 0
    with nogil:
        for i in range(counts.shape[0]):
            for _ in range(counts[i]):
                later = &data[offsets[min(at + AHEAD, offsets.shape[0] - 1)]]
                for line in range(size * width // CACHE_LINE + 1):
                    prefetch(later + CACHE_LINE * line)
                add(&data[offsets[at]], size, width, 1 if weights is None else weights[at], &sums[i, 0])
                at += 1
    return result

"""Loops over rows of floats that lie at any byte offsets."""

from libc.math cimport sqrtf
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from w2v.kernel cimport Kernel, active, prefetch

import numpy as np


def gather(const uint8_t[::1] data, const int64_t[::1] offsets, int size, const float[::1] divisors=None):
    """The rows as a matrix, each divided by its divisor unless that is 0."""
    result = np.empty((offsets.shape[0], size), np.float32)
    cdef float[:, ::1] rows = result
    cdef const uint8_t *source
    cdef float *row
    cdef float scale, value
    cdef int64_t i, j
    with nogil:
        for i in range(offsets.shape[0]):
            source, row = &data[offsets[i]], &rows[i, 0]
            scale = 1 / divisors[i] if divisors is not None and divisors[i] else 1
            for j in range(size):
                memcpy(&value, source + 4 * j, 4)
                row[j] = value * scale
    return result


def measure(const uint8_t[::1] data, const int64_t[::1] offsets, int size):
    """The length of each row."""
    result = np.empty(offsets.shape[0], np.float32)
    cdef float[::1] lengths = result
    cdef const Kernel *kernel = active()
    cdef int64_t i
    with nogil:
        for i in range(offsets.shape[0]):
            lengths[i] = sqrtf(kernel.squared_length(&data[offsets[i]], size))
    return result


def add_up(const uint8_t[::1] data, const int64_t[::1] offsets, int size, const int64_t[::1] counts):
    """The sum of the first counts[0] rows, of the next counts[1], and so on."""
    result = np.zeros((counts.shape[0], size), np.float32)
    cdef float[:, ::1] sums = result
    cdef const uint8_t *source
    cdef float *total
    cdef float value
    cdef int64_t i, j, at = 0
    with nogil:
        for i in range(counts.shape[0]):
            for _ in range(counts[i]):
                source = &data[offsets[min(at + 8, offsets.shape[0] - 1)]]
                for j in range(size // 16 + 1):
                    prefetch(source + 64 * j)
                source, total, at = &data[offsets[at]], &sums[i, 0], at + 1
                for j in range(size):
                    memcpy(&value, source + 4 * j, 4)
                    total[j] += value
    return result

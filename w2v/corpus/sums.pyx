"""Adds up the values of equal keys, in time proportional to their number."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from w2v.kernel cimport prefetch
from w2v.words cimport mix

import numpy as np

ctypedef fused Value:
    float
    uint32_t

cdef enum:
    AHEAD = 16  # keys between fetching a slot and using it


def sum_by_key(const uint64_t[::1] keys, const Value[::1] values):
    """The distinct keys in order of appearance, and the sum of each one's values as float64."""
    cdef int64_t i, size = keys.shape[0], count = 0
    if size >> 32:
        raise MemoryError(f"{size:,} counts are too many to merge at once")
    cdef uint64_t slot, mask = (1 << int(2 * size).bit_length()) - 1  # at most half full
    cdef uint32_t[::1] slots = np.zeros(mask + 1, np.uint32)  # 1 + a key's place in `distinct`, or 0
    key_array, sum_array = np.empty(size, np.uint64), np.empty(size)
    cdef uint64_t[::1] distinct = key_array
    cdef double[::1] sums = sum_array
    with nogil:
        for i in range(size):
            prefetch(&slots[mix(mix(keys[min(i + AHEAD, size - 1)])) & mask])
            slot = mix(mix(keys[i])) & mask
            while slots[slot] and distinct[slots[slot] - 1] != keys[i]:
                slot = (slot + 1) & mask
            if slots[slot]:
                sums[slots[slot] - 1] += values[i]
            else:
                distinct[count], sums[count] = keys[i], values[i]
                count += 1
                slots[slot] = count
    return key_array[:count], sum_array[:count]

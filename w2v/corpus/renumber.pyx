"""The pass that gives a corpus its final word ids."""

from libc.stdint cimport int32_t, int64_t, uint8_t

import numpy as np


def renumber(const int32_t[::1] ids, const int32_t[::1] numbers, bint keeps_lines, uint8_t[:, ::1] has_neighbour):
    """numbers[ids] without -1, and unless it `keeps_lines` without a 0 after a 0. Also returns how many lines
    end after a word.

    It sets has_neighbour[word, 0] if a word stands before that word, and [word, 1] if one stands after it.
    Threads may share that array.
    """
    result = np.empty(len(ids), np.int32)
    cdef int32_t[::1] out = result
    cdef int64_t i, count = 0, lines = 0
    cdef int32_t number, last = -1
    cdef bint keep
    with nogil:
        for i in range(ids.shape[0]):
            number = out[count] = numbers[ids[i]]
            keep = (number > 0) | ((number == 0) & ((last != 0) | keeps_lines))
            count += keep
            last = number if keep else last
        for i in range(1, count):
            last, number = out[i - 1], out[i]
            lines += (last != 0) & (number == 0)
            # Writing only what changes leaves the cache lines shared between cores.
            if (last != 0) & (number != 0) & ((has_neighbour[last, 1] & has_neighbour[number, 0]) == 0):
                has_neighbour[last, 1] = has_neighbour[number, 0] = 1
    return result[:count], lines

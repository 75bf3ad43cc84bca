from libc.stdint cimport int32_t, int64_t

import numpy as np


def renumber(const int32_t[::1] ids, const int32_t[::1] numbers, int32_t last, bint keeps_lines):
    """numbers[ids] without -1, and unless it `keeps_lines` without a 0 after a 0. `last` came before."""
    result = np.empty(len(ids), np.int32)
    cdef int32_t[::1] out = result
    cdef int64_t i, count = 0
    cdef int32_t number
    cdef bint keep
    with nogil:
        for i in range(ids.shape[0]):
            number = out[count] = numbers[ids[i]]
            keep = (number > 0) | ((number == 0) & ((last != 0) | keeps_lines))
            count += keep
            last = number if keep else last
    return result[:count]

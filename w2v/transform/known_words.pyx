"""From a block's tokens to the known words of each line."""

from libc.stdint cimport int32_t, int64_t

import numpy as np


def known_words(const int32_t[::1] ids, const int64_t[::1] numbers, int64_t lines):
    """numbers[ids] without the -1s, and how many of them each line has. The id 0 ends each of the `lines`.

    It also returns the first id whose number is -1, or else 0.
    """
    items_array, lengths_array = np.empty(ids.shape[0], np.int64), np.zeros(lines, np.int64)
    cdef int64_t[::1] items = items_array, lengths = lengths_array
    cdef int64_t at, count = 0, start = 0, line = 0
    cdef int32_t first_unknown = 0
    with nogil:
        for at in range(ids.shape[0]):
            if ids[at]:
                items[count] = numbers[ids[at]]
                if not first_unknown and items[count] < 0:
                    first_unknown = ids[at]
                count += items[count] >= 0
            elif line < lines:
                lengths[line] = count - start
                start, line = count, line + 1
    return items_array[:count], lengths_array, first_unknown

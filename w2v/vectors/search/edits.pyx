"""Edit distances between words, in characters."""

from libc.stdint cimport int64_t, uint32_t

import numpy as np

cdef enum:
    LONGEST = 64  # characters; the rest of a word is ignored


cdef class Spellings:
    """Words as code points, from text in which each ends in a line feed."""

    cdef const uint32_t[::1] points
    cdef const int64_t[::1] starts
    cdef readonly object lengths

    def __init__(self, str text):
        points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
        starts = np.append(0, np.flatnonzero(points == 10) + 1)
        self.points, self.starts, self.lengths = points, starts, np.minimum(np.diff(starts) - 1, LONGEST)

    def distances(self, const int64_t[::1] mine, Spellings other, const int64_t[::1] theirs):
        """The Levenshtein distance from word mine[i] to the other's word theirs[i], for each i."""
        result = np.empty(mine.shape[0], np.int64)
        cdef int64_t[::1] out = result
        cdef const int64_t[::1] my_lengths = self.lengths, their_lengths = other.lengths
        cdef int64_t i
        with nogil:
            for i in range(mine.shape[0]):
                out[i] = distance(&self.points[self.starts[mine[i]]], my_lengths[mine[i]],
                                  &other.points[other.starts[theirs[i]]], their_lengths[theirs[i]])
        return result


cdef int distance(const uint32_t *a, int a_length, const uint32_t *b, int b_length) noexcept nogil:
    cdef int costs[LONGEST + 1]  # from a[:i] to each b[:j]
    cdef int i, j, diagonal, changed
    for j in range(b_length + 1):
        costs[j] = j
    for i in range(a_length):
        diagonal, costs[0] = i, i + 1
        for j in range(b_length):
            changed, diagonal = diagonal + (a[i] != b[j]), costs[j + 1]
            costs[j + 1] = min(changed, diagonal + 1, costs[j] + 1)
    return costs[b_length]

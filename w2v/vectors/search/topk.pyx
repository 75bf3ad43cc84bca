"""Keeps each query's best rows, as blocks of scores go by."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from w2v.kernel cimport Kernel, active

import numpy as np


cdef inline uint64_t pack(float score, int64_t row) noexcept nogil:
    """One number that orders by score, and ties by file order. 0 is below all of them."""
    cdef uint32_t bits
    score += 0.0  # -0 becomes 0
    memcpy(&bits, &score, 4)
    return <uint64_t>(~bits if bits >> 31 else bits | 0x80000000u) << 32 | ~<uint32_t>row


cdef inline float score_of(uint64_t key) noexcept nogil:
    cdef uint32_t bits = key >> 32
    cdef float score
    bits = bits ^ 0x80000000u if bits >> 31 else ~bits
    memcpy(&score, &bits, 4)
    return score if key else -INFINITY


def unpack(const uint64_t[:, ::1] keys):
    """The rows and the scores. A place that no row took has -1 and -inf."""
    scores = np.empty((keys.shape[0], keys.shape[1]), np.float32)
    cdef float[:, ::1] out = scores
    cdef int64_t i, j
    for i in range(keys.shape[0]):
        for j in range(keys.shape[1]):
            out[i, j] = score_of(keys[i, j])
    return (~np.asarray(keys)).astype(np.int32).astype(np.int64), scores


cdef inline void replace_least(uint64_t *heap, int64_t size, uint64_t key) noexcept nogil:
    cdef int64_t at = 0, child = 1
    while child < size:
        child += child + 1 < size and heap[child + 1] < heap[child]
        if heap[child] >= key:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = key


cdef class TopK:
    """excluded[q] lists the rows that query q may not have, padded with -1."""

    cdef const Kernel *kernel
    cdef uint64_t[:, ::1] heaps
    cdef const int64_t[:, ::1] excluded

    def __init__(self, excluded, int64_t top):
        self.kernel = active()
        self.excluded, self.heaps = excluded, np.zeros((len(excluded), top), np.uint64)

    @property
    def keys(self):
        return np.asarray(self.heaps)

    cdef void offer_one(self, int64_t query, const float *scores, const int64_t *rows,
                        int64_t count) noexcept nogil:
        cdef uint64_t *heap = &self.heaps[query, 0]
        cdef int j, at = -1
        while True:
            at = self.kernel.first_above(scores, at + 1, count, score_of(heap[0]))
            if at == count:
                return
            for j in range(self.excluded.shape[1]):
                if self.excluded[query, j] == rows[at]:
                    break
            else:
                replace_least(heap, self.heaps.shape[1], pack(scores[at], rows[at]))

    def offer(self, const float[:, ::1] scores, const int64_t[::1] rows):
        """scores[q, i] is query q's score for rows[i]. Rows must come in rising order."""
        cdef int64_t query
        with nogil:
            for query in range(scores.shape[0]):
                self.offer_one(query, &scores[query, 0], &rows[0], rows.shape[0])

    def offer_combined(self, const float[:, ::1] cosines, const int64_t[::1] rows,
                       const int64_t[:, ::1] plus, const int64_t[:, ::1] minus, bint multiply):
        """Query q combines the lines plus[q] and minus[q] of `cosines`. Both are padded with -1."""
        cdef int64_t query, i, count = rows.shape[0]
        cdef float[:, ::1] scratch = np.empty((2, count), np.float32)
        cdef float *up = &scratch[0, 0]
        cdef float *down = &scratch[1, 0]
        cdef const float *above
        cdef const float *below
        with nogil:
            for query in range(plus.shape[0]):
                above = fold(cosines, &plus[query, 0], plus.shape[1], multiply, up)
                below = fold(cosines, &minus[query, 0], minus.shape[1], multiply, down)
                if multiply:
                    for i in range(count):
                        up[i] = above[i] / (below[i] + <float>1e-6)
                else:
                    for i in range(count):
                        up[i] = above[i] - below[i]
                self.offer_one(query, up, &rows[0], count)


cdef inline const float *fold(const float[:, ::1] cosines, const int64_t *terms, int64_t term_count,
                              bint multiply, float *out) noexcept nogil:
    """The sum or the product of some lines. A single line is not copied."""
    cdef const float *total = NULL
    cdef const float *line
    cdef int64_t t, i, count = cosines.shape[1]
    for t in range(term_count):
        if terms[t] < 0:
            break
        line = &cosines[terms[t], 0]
        if total and multiply:
            for i in range(count):
                out[i] = total[i] * line[i]
        elif total:
            for i in range(count):
                out[i] = total[i] + line[i]
        total = <const float *>out if total else line
    if total:
        return total
    for i in range(count):
        out[i] = multiply
    return out

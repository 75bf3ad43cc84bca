"""Adds up the neighbours of one word at a time, in a dense row that stays in the cache."""

from libc.stdint cimport int32_t, int64_t

from w2v.kernel cimport prefetch

import numpy as np

cdef enum:
    AHEAD = 8  # places between fetching the text and reading it


cdef class Places:
    """Where each word occurs in ids[start:end]. The ids around those are context, and start and end with 0."""

    cdef const int32_t[::1] ids
    cdef int32_t[::1] places, starts

    def __init__(self, const int32_t[::1] ids, int start, int end, int64_t words):
        self.ids, self.places, self.starts = ids, np.zeros(end - start + AHEAD, np.int32), np.zeros(words + 2, np.int32)
        cdef int64_t i
        with nogil:  # a counting sort
            for i in range(start, end):
                self.starts[ids[i] + 2] += 1
            for i in range(words):
                self.starts[i + 2] += self.starts[i + 1]
            for i in range(start, end):
                self.places[self.starts[ids[i] + 1]] = i
                self.starts[ids[i] + 1] += 1

    def count(self, const int64_t[::1] words, int window):
        """(word, context, count) for these words and each context up to the word itself. A neighbour at
        distance d counts 1 / d."""
        cdef int64_t i, at, room = 1, count = 0, first
        for i in range(words.shape[0]):
            room += min(words[i], 2LL * window * (self.starts[words[i] + 1] - self.starts[words[i]]))
        columns = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.float32)
        cdef int32_t[::1] owners = columns[0], contexts = columns[1]
        cdef float[::1] counts = columns[2]
        cdef double[::1] sums = np.zeros(self.starts.shape[0]), weights = 1 / np.arange(1, window + 1)
        cdef const int32_t *centre
        cdef int32_t word, other
        cdef int side, step, d
        with nogil:
            for i in range(words.shape[0]):
                word, first = words[i], count
                for at in range(self.starts[word], self.starts[word + 1]):
                    prefetch(&self.ids[self.places[at + AHEAD]] - 8)
                    prefetch(&self.ids[self.places[at + AHEAD]] + 8)
                    for side in range(2):
                        centre, step = &self.ids[self.places[at]], 2 * side - 1
                        for d in range(window):
                            centre += step
                            other = contexts[count] = centre[0]
                            if not other:
                                break
                            # A later word adds 0, because a branch could not be predicted.
                            count += (other <= word) & (sums[other] == 0)
                            sums[other] += weights[d] * (other <= word)
                for at in range(first, count):
                    owners[at], counts[at], sums[contexts[at]] = word, sums[contexts[at]], 0
        return tuple([column[:count] for column in columns])

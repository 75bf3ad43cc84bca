"""Subwords: a word's input row is the mean of its own row and those of its n-grams.

Each distinct word of a chunk is pooled once. The chunk trains those means as if they were rows, and at its end
the change of each is added to the rows that it was made of.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from w2v.engine.memory cimport Gap
from w2v.engine.replica cimport Replica
from w2v.kernel cimport Kernel, active, prefetch
from w2v.models.word2vec.inputs cimport Inputs

import numpy as np

from w2v.engine.matrices import zero_rows


@cython.final
cdef class PooledInputs(Inputs):
    """`layout` is the `NgramRows`, and `shares` says how much of a mean's change each of its rows gets."""

    cdef const Kernel *kernel
    cdef Replica ngrams
    cdef const int64_t[::1] starts
    cdef const int32_t[::1] ngram_rows
    cdef const float[::1] own_shares, ngram_shares
    cdef int32_t[::1] places  # 1 + a word's place among the chunk's distinct words, or 0
    cdef int32_t *distinct
    cdef int size, distinct_count
    cdef float[:, ::1] means, old_means
    # The rows that each distinct word is made of, end to end: its own, and then its n-grams'.
    cdef int64_t *member_starts
    cdef int32_t *numbers
    cdef float **members
    cdef float **own_rows
    cdef float *shares
    cdef Gap last_gap

    def __init__(self, Replica own, rates, int most_words, Replica ngrams, layout, shares, int size):
        super().__init__(own, rates, most_words)
        self.kernel, self.ngrams, self.size = active(), ngrams, size
        self.starts, self.ngram_rows = layout.starts, layout.rows
        self.own_shares, self.ngram_shares = shares.own, shares.ngrams
        words = len(shares.own)
        most_distinct = min(most_words, words)
        most_members = most_distinct + layout.most_rows(most_distinct)
        self.places = np.zeros(words, np.int32)
        self.means, self.old_means = zero_rows(most_distinct, size), zero_rows(most_distinct, size)
        self.distinct = <int32_t *>self.arena.allocate(most_distinct + 1, sizeof(int32_t))
        self.own_rows = <float **>self.arena.allocate(most_distinct, sizeof(float *))
        self.member_starts = <int64_t *>self.arena.allocate(most_distinct + 2, sizeof(int64_t))
        self.numbers = <int32_t *>self.arena.allocate(most_members, sizeof(int32_t))
        self.members = <float **>self.arena.allocate(most_members, sizeof(float *))
        self.shares = <float *>self.arena.allocate(most_members, sizeof(float))

    cdef void locate(self, const int32_t *words, int count) noexcept nogil:
        cdef int i, place, distinct = 0
        cdef bint is_new
        for i in range(count):  # every store is made, because a branch on `is_new` could not be predicted
            place = self.places[words[i]]
            is_new = place == 0
            self.distinct[distinct] = words[i]
            distinct += is_new
            place += is_new * distinct
            self.places[words[i]] = place
            self.rows[i] = &self.means[place - 1, 0]
        self.distinct_count = distinct
        for i in range(distinct):
            self.places[self.distinct[i]] = 0
        self.list_members()

    cdef void load(self) noexcept nogil:
        cdef int64_t *starts = self.member_starts
        cdef int i
        for i in range(self.distinct_count):
            self.fetch_members(i + 1)
            self.kernel.pool(self.members + starts[i], starts[i + 1] - starts[i], self.size, &self.means[i, 0],
                             &self.old_means[i, 0])

    cdef void finish(self) noexcept nogil:
        cdef int64_t *starts = self.member_starts
        cdef int i
        for i in range(self.distinct_count - 1, -1, -1):  # the rows that were pooled last are still in the cache
            if i:
                self.fetch_members(i - 1)
            self.kernel.spread(self.members + starts[i], self.shares + starts[i], starts[i + 1] - starts[i],
                               self.size, &self.means[i, 0], &self.old_means[i, 0])

    cdef void list_members(self) noexcept nogil:
        cdef int64_t i, word, count, total = 0
        for i in range(self.distinct_count):
            prefetch(&self.ngram_rows[self.starts[self.distinct[i]]])
        for i in range(self.distinct_count):
            word = self.distinct[i]
            count = self.starts[word + 1] - self.starts[word]
            self.member_starts[i], self.numbers[total] = total, 0  # holds the place of the word's own row
            memcpy(self.numbers + total + 1, &self.ngram_rows[self.starts[word]], count * sizeof(int32_t))
            total += 1 + count
        self.member_starts[self.distinct_count] = self.member_starts[self.distinct_count + 1] = total
        self.ngrams.locate(self.numbers, total, self.members)
        for i in range(total):
            self.shares[i] = self.ngram_shares[self.numbers[i]]
        self.replica.locate(self.distinct, self.distinct_count, self.own_rows)
        for i in range(self.distinct_count):
            self.members[self.member_starts[i]] = self.own_rows[i]
            self.shares[self.member_starts[i]] = self.own_shares[self.distinct[i]]

    cdef void fetch_members(self, int place) noexcept nogil:
        cdef int64_t at
        for at in range(self.member_starts[place], self.member_starts[place + 1]):
            self.kernel.fetch(self.members[at], self.size)

"""A loss picks the output rows of a step, and their labels."""

from libc.stdint cimport int64_t

from w2v.kernel cimport Gap, prefetch
from w2v.engine.random cimport below, next_random
from w2v.engine.replica cimport claim, row

import numpy as np


cdef inline void append(Outputs *outputs, float *row, uint32_t pull, uint32_t push) noexcept nogil:
    cdef int at = outputs.count
    outputs.rows[at], outputs.pull[at], outputs.push[at] = row, pull, push
    outputs.count = at + 1


cdef class Loss:
    """`most_rows` is the most that `choose` appends for each word."""

    cdef void prepare(self, Windows windows, int tiles, uint64_t *random) noexcept nogil:
        """Announces a chunk with this many calls to `choose`. In isolation, it claims every row to come."""

    cdef void choose(self, Outputs *outputs, const int32_t *words, const uint32_t *inputs,
                     int count) noexcept nogil:
        """Appends the rows by which the inputs in the bit mask inputs[i] predict words[i], for each i."""


cdef class NegativeSampling(Loss):
    """Each word has label 1. Random words have label 0, and `reuse` tiles in a row share them."""

    cdef const uint32_t[:, ::1] table
    cdef int32_t[::1] drawn
    cdef int negatives, reuse, used, uses
    cdef Gap gap

    def __init__(self, Replica rows, table, int negatives, int reuse, int most_tiles):
        self.rows, self.table, self.negatives, self.reuse = rows, table, negatives, reuse
        self.most_rows = 1 + negatives
        self.drawn = np.empty(negatives * (most_tiles + 1), np.int32)

    cdef void prepare(self, Windows windows, int tiles, uint64_t *random) noexcept nogil:
        # Drawing them all at once lets the table's cache misses overlap.
        cdef uint64_t bits, state = random[0]
        cdef uint32_t word, alias
        cdef int i
        for i in range((tiles // self.reuse + 1) * self.negatives):
            bits = next_random(&state)
            word = below(bits, self.table.shape[0])
            alias = self.table[word, 1]
            self.drawn[i] = alias + (word - alias) * (<uint32_t>bits < self.table[word, 0])
        self.used, self.uses, random[0] = 0, 0, state
        if self.rows.isolated:
            for i in range((tiles // self.reuse + 1) * self.negatives):
                claim(self.rows, self.drawn[i])
            for i in range(windows.count):
                claim(self.rows, windows.words[windows.windows[i].centre])
            self.rows.copy_claimed()

    cdef void choose(self, Outputs *outputs, const int32_t *words, const uint32_t *inputs,
                     int count) noexcept nogil:
        cdef int i, j
        cdef uint32_t push
        for i in range(count):
            append(outputs, row(self.rows, words[i]), inputs[i], 0)
        for j in range(self.used, self.used + self.negatives):
            push = 0
            for i in range(count):  # a word is not its own negative
                push |= inputs[i] * (words[i] != self.drawn[j])
            append(outputs, row(self.rows, self.drawn[j]), 0, push)
        self.uses += 1
        if self.uses == self.reuse:
            self.used, self.uses = self.used + self.negatives, 0


cdef class HierarchicalSoftmax(Loss):
    """The nodes on a word's Huffman path, with label 1 where it takes branch 0."""

    cdef const int64_t[::1] starts
    cdef const int32_t[::1] steps

    def __init__(self, Replica rows, starts, steps):
        self.rows, self.starts, self.steps = rows, starts, steps
        self.most_rows = np.diff(starts).max()

    cdef void prepare(self, Windows windows, int tiles, uint64_t *random) noexcept nogil:
        cdef int64_t i, word, at
        for i in range(windows.word_count):
            prefetch(&self.steps[self.starts[windows.words[i]]])
            prefetch(&self.steps[self.starts[windows.words[i] + 1] - 1])
        if self.rows.isolated:
            for i in range(windows.count):
                word = windows.words[windows.windows[i].centre]
                for at in range(self.starts[word], self.starts[word + 1]):
                    claim(self.rows, self.steps[at] >> 1)
            self.rows.copy_claimed()

    cdef void choose(self, Outputs *outputs, const int32_t *words, const uint32_t *inputs,
                     int count) noexcept nogil:
        cdef int i
        cdef int64_t at
        cdef uint32_t push
        for i in range(count):
            for at in range(self.starts[words[i]], self.starts[words[i] + 1]):
                push = inputs[i] * (self.steps[at] & 1)
                append(outputs, row(self.rows, self.steps[at] >> 1), inputs[i] ^ push, push)

"""Reads one chunk of word ids, subsamples it and draws its windows."""

cimport cython

from w2v.corpus.scratch cimport read_at
from w2v.engine.random cimport below, next_random

import numpy as np


@cython.final
cdef class Windows:
    """A chunk's words are centres. Its margins, which belong to the chunks beside it, are context only.

    The chunk is cut into equal strands, and the windows come from each in turn. Successive windows share
    their negatives, and would learn much less if they were neighbours in the text.
    """

    def __init__(self, ids, keep, int64_t chunk_length, int64_t margin, int strands, int radius,
                 bint shrinks, bint looks_left, bint looks_right):
        self.descriptor, self.length, self.keep = ids.file.fileno(), ids.length, keep
        self.chunk_length, self.margin, self.radius, self.strands = chunk_length, margin, radius, strands
        self.shrinks, self.looks_left, self.looks_right = shrinks, looks_left, looks_right
        room = chunk_length + 2 * margin + 2
        self.ids, self.words, self.lines, self.line_starts = np.zeros((4, room), np.int32)
        self.table = np.empty((chunk_length + 1, 3), np.int32)
        self.windows = <Window *>&self.table[0, 0]

    cdef int load(self, int64_t chunk, uint64_t *random) except -1 nogil:
        cdef int64_t start = chunk * self.chunk_length, end = min(start + self.chunk_length, self.length)
        cdef int64_t low = max(start - self.margin, 0), high = min(end + self.margin, self.length), i
        read_at(self.descriptor, &self.ids[0], 4 * (high - low), 4 * low)
        for i in range(start - low, end - low):
            self.tokens += self.ids[i] != 0

        self.word_count = self.lines[0] = 0
        cdef int first = self.thin(0, start - low, random), last = self.thin(start - low, end - low, random)
        self.thin(end - low, high - low, random)
        self.line_starts[self.lines[self.word_count] + 1] = self.word_count

        cdef int start_of_round, centre, line, count = 0, rounds = (last - first - 1) // self.strands + 1
        cdef int left, right, radius = below(next_random(random), self.radius)
        cdef Window *window
        for start_of_round in range(first, first + rounds):
            # From a random start the radius takes each value in turn. That is as uniform as a draw for
            # each word, and lets the CPU predict the length of every loop over a window.
            radius = radius % self.radius + 1 if self.shrinks else self.radius
            left, right = radius * self.looks_left, radius * self.looks_right
            centre = start_of_round
            while centre < last:
                window, line = self.windows + count, self.lines[centre]
                window.centre = centre
                window.start = max(centre - left, self.line_starts[line])
                window.end = min(centre + right + 1, self.line_starts[line + 1])
                count += window.end - window.start > 1
                centre += rounds
        self.count = count
        return 0

    cdef int thin(self, int64_t start, int64_t end, uint64_t *random) noexcept nogil:
        """Appends the words of ids[start:end] that survive subsampling, with their lines. Returns the total.

        Every store is made, and then kept or overwritten, because these branches could not be predicted.
        """
        cdef int count = self.word_count, line = self.lines[count]
        cdef uint64_t state = random[0]
        cdef int64_t i
        cdef int32_t word
        for i in range(start, end):
            word = self.words[count] = self.ids[i]
            self.lines[count] = line
            self.line_starts[line + 1] = count
            count += (word != 0) & (<uint32_t>next_random(&state) <= self.keep[word])
            line += word == 0
        self.word_count, self.lines[count], random[0] = count, line, state
        return count

    def draw(self, int64_t chunk, uint64_t seed):
        """The chunk's windows as (centre word, context words), for inspection."""
        self.load(chunk, &seed)
        words = np.asarray(self.words).tolist()
        rows = np.asarray(self.table)[: self.count].tolist()
        return [(words[at], words[start:at] + words[at + 1 : end]) for at, start, end in rows]

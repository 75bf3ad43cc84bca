"""Reads one chunk of word ids, subsamples it and draws its windows."""

cimport cython

from w2v.corpus.scratch cimport read_at
from w2v.engine.random cimport below, next_quick_random, next_random


@cython.final
cdef class Windows:
    """A chunk's words are centres. Its margins, which belong to the chunks beside it, are context only.

    The chunk is cut into equal strands, and the windows come from each in turn. Successive windows share
    their negatives, and would learn much less if they were neighbours in the text.
    """

    def __init__(self, ids, sampling, int64_t chunk_length, int strands):
        self.descriptor, self.length, self.thresholds = ids.file.fileno(), ids.length, sampling.thresholds
        self.chunk_length, self.margin, self.strands = chunk_length, sampling.margin, strands
        self.radius, self.shrinks = sampling.radius, sampling.shrinks
        self.looks_left, self.looks_right = sampling.looks_left, sampling.looks_right
        self.arena, self.most_words = Arena(), chunk_length + 2 * self.margin + 2
        self.ids = <int32_t *>self.arena.allocate(self.most_words, sizeof(int32_t))
        self.words = <int32_t *>self.arena.allocate(self.most_words, sizeof(int32_t))
        self.lines = <int32_t *>self.arena.allocate(self.most_words, sizeof(int32_t))
        self.line_starts = <int32_t *>self.arena.allocate(self.most_words, sizeof(int32_t))
        self.windows = <Window *>self.arena.allocate(chunk_length + 1, sizeof(Window))

    cdef int load(self, int64_t chunk, uint64_t *random) except -1 nogil:
        """Returns the chunk's number of tokens, before subsampling."""
        cdef int64_t start = chunk * self.chunk_length, end = min(start + self.chunk_length, self.length)
        cdef int64_t low = max(start - self.margin, 0), high = min(end + self.margin, self.length)
        read_at(self.descriptor, self.ids, 4 * (high - low), 4 * low)
        self.word_count = self.lines[0] = 0
        cdef int first = self.subsample(0, start - low, random), first_line = self.lines[first]
        cdef int last = self.subsample(start - low, end - low, random), line_ends = self.lines[last] - first_line
        self.subsample(end - low, high - low, random)
        self.line_starts[self.lines[self.word_count] + 1] = self.word_count
        self.draw_windows(first, last, random)
        return end - start - line_ends

    cdef int subsample(self, int64_t start, int64_t end, uint64_t *random) noexcept nogil:
        """Appends the words of ids[start:end] that survive, with their lines. Returns the total.

        Every store is made, and then kept or overwritten, because these branches could not be predicted.
        """
        cdef int32_t *ids = self.ids
        cdef int32_t *words = self.words
        cdef int32_t *lines = self.lines
        cdef int32_t *line_starts = self.line_starts
        cdef const uint32_t *thresholds = &self.thresholds[0]
        cdef int64_t i, word, count = self.word_count, line = lines[count], rare = self.thresholds.shape[0] - 1
        cdef uint64_t state = next_random(random)
        for i in range(start, end):
            word = ids[i]
            words[count], lines[count], line_starts[line + 1] = word, line, count
            count += next_quick_random(&state) >> 1 < thresholds[min(word, rare)]
            line += word == 0
        self.word_count, lines[count] = count, line
        return count

    cdef void draw_windows(self, int first, int last, uint64_t *random) noexcept nogil:
        cdef int start, end, centre, start_of_round, count = 0, rounds = (last - first - 1) // self.strands + 1
        cdef int left, right, widest = 0, radius = below(next_random(random), self.radius)
        cdef const int32_t *line
        for start_of_round in range(first, first + rounds):
            # From a random start the radius takes each value in turn. That is as uniform as a draw for
            # each word, and lets the CPU predict the length of every loop over a window.
            radius = radius % self.radius + 1 if self.shrinks else self.radius
            left, right = radius * self.looks_left, radius * self.looks_right
            centre = start_of_round
            while centre < last:
                line = self.line_starts + self.lines[centre]
                start, end = max(centre - left, line[0]), min(centre + right + 1, line[1])
                self.windows[count] = Window(centre, start, end)
                count += end - start > 1
                widest = max(widest, end - start - 1)
                centre += rounds
        self.count, self.contexts = count, (widest + 1) / 2.0 if self.shrinks else widest

    def draw(self, int64_t chunk, uint64_t seed):
        """The chunk's windows as (centre word, context words), for inspection."""
        self.load(chunk, &seed)
        words, drawn = [self.words[i] for i in range(self.word_count)], []
        for window in self.windows[: self.count]:
            context = words[window.start : window.centre] + words[window.centre + 1 : window.end]
            drawn.append((words[window.centre], context))
        return drawn

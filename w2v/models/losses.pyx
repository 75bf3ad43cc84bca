"""A loss picks the output rows of an example, with their labels and weights. It knows no architecture."""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memmove

from w2v.engine.memory cimport Gap
from w2v.engine.random cimport below, next_random
from w2v.kernel cimport RANKED, prefetch

import numpy as np

cdef enum:
    RUN = 8            # outputs that are copied at once; an Arena leaves that much spare room after each array
    DRAWS = 256        # negatives that are drawn at once, so that their cache misses overlap
    GROUPS_AHEAD = 3   # of negatives: the one in use, the next, and the one being fetched
    CACHED_LEVELS = 4  # of the Huffman tree: so few nodes that they need no fetching


cdef inline void append(Batch *batch, float **rows, const float *weights, int count) noexcept nogil:
    cdef int done = 0, at = batch.output_count
    while done < count:  # whole runs are quicker to copy, and what is too much is overwritten later
        memcpy(batch.outputs + at + done, rows + done, RUN * sizeof(float *))
        memcpy(batch.weights + at + done, weights + done, RUN * sizeof(float))
        done += RUN
    batch.output_count = at + count


cdef inline void expect(Batch *batch, float *row) noexcept nogil:
    """Has the step fetch a row into the cache. It changes only the speed."""
    batch.coming[batch.coming_count] = row
    batch.coming_count += 1


cdef class Loss:
    """`most_outputs` is the most rows that one call of `choose` may append, or expect.

    A loss that `has_offsets` gives one with each output. One that `ranks` is the hinge, and not logistic.
    """

    def __init__(self, Replica replica, int most_outputs):
        self.arena, self.replica, self.most_outputs = Arena(), replica, most_outputs

    cdef void prepare(self, const int32_t *words, int count, uint64_t *random) noexcept nogil:
        """Announces a chunk's words. Rows come from `self.replica.locate`, best many at a time."""

    cdef void rehearse(self, int64_t examples) noexcept nogil:
        """After `prepare`, locates any further rows that so many calls of `choose` would."""

    cdef void choose(self, Batch *batch, int target, int coming) noexcept nogil:
        """Appends the outputs by which one example predicts words[target]. words[coming] will be a target soon."""


cdef class NegativeSampling(Loss):
    """The target has the label 1. Random words have the label 0, and `reuse` examples share each set of them.

    Examples that are in one step would all correct the same error in a row that they share. So a group of
    `sets` is in use at a time, which the examples take in turn. The turn slips by one after every `reuse`
    examples, so that a set serves each strand of the chunk once.
    """

    cdef const uint32_t[:, ::1] table
    cdef float **target_rows
    cdef float **drawn_rows
    cdef float *labels
    cdef int *turns  # for each use of a group, where its set starts
    cdef int negatives, group_rows, group_uses, uses
    cdef int first, chosen, drawn  # in `drawn_rows`: the group, the last example's set, and the end
    cdef uint64_t random
    cdef Gap gap

    def __init__(self, Replica replica, table, int negatives, int reuse, int sets, int most_words):
        super().__init__(replica, 1 + negatives)
        self.table, self.negatives = table, negatives
        self.group_rows, self.group_uses = sets * negatives, sets * reuse
        self.target_rows = <float **>self.arena.allocate(most_words, sizeof(float *))
        self.drawn_rows = <float **>self.arena.allocate(GROUPS_AHEAD * self.group_rows + DRAWS, sizeof(float *))
        self.labels = <float *>self.arena.allocate(negatives, sizeof(float))
        self.turns = <int *>self.arena.allocate(self.group_uses, sizeof(int))
        for i in range(negatives):
            self.labels[i] = -1
        for i in range(self.group_uses):
            self.turns[i] = (i + i // reuse) % sets * negatives

    cdef void prepare(self, const int32_t *words, int count, uint64_t *random) noexcept nogil:
        self.replica.locate(words, count, self.target_rows)
        self.uses = self.first = self.drawn = 0
        self.random = next_random(random)

    cdef void rehearse(self, int64_t examples) noexcept nogil:
        cdef int64_t _batch
        for _batch in range((examples // self.group_uses + GROUPS_AHEAD) * self.group_rows // DRAWS + 1):
            self.first = self.drawn
            self.draw()

    cdef void choose(self, Batch *batch, int target, int coming) noexcept nogil:
        batch.outputs[batch.output_count], batch.weights[batch.output_count] = self.target_rows[target], 1
        batch.output_count += 1
        expect(batch, self.target_rows[coming])

        while self.first + GROUPS_AHEAD * self.group_rows > self.drawn:
            self.draw()
        self.chosen = self.first + self.turns[self.uses]
        append(batch, self.drawn_rows + self.chosen, self.labels, self.negatives)
        cdef int negative = self.uses
        while negative < self.group_rows:  # each use of this group fetches its share of a later one
            expect(batch, self.drawn_rows[self.first + (GROUPS_AHEAD - 1) * self.group_rows + negative])
            negative += self.group_uses
        self.uses += 1
        if self.uses == self.group_uses:
            self.first, self.uses = self.first + self.group_rows, 0

    cdef void draw(self) noexcept nogil:
        """By the alias method."""
        cdef int32_t words[DRAWS]
        cdef uint32_t coins[DRAWS]
        cdef const uint32_t *table = &self.table[0, 0]
        cdef uint64_t bits, random = self.random
        cdef uint32_t alias, is_kept
        cdef int i
        for i in range(DRAWS):
            bits = next_random(&random)
            words[i], coins[i] = below(bits, self.table.shape[0]), <uint32_t>bits
            prefetch(table + 2 * <int64_t>words[i])
        for i in range(DRAWS):
            is_kept, alias = coins[i] < table[2 * <int64_t>words[i]], table[2 * <int64_t>words[i] + 1]
            words[i] = alias ^ ((alias ^ words[i]) & -is_kept)  # a branch here could not be predicted
        self.random = random
        self.keep_draws(words)

    cdef void keep_draws(self, const int32_t *words) noexcept nogil:
        """Drops the draws that are spent, and appends these."""
        self.drawn -= self.first
        memmove(self.drawn_rows, self.drawn_rows + self.first, self.drawn * sizeof(float *))
        self.first = 0
        self.replica.locate(words, DRAWS, self.drawn_rows + self.drawn)
        self.drawn += DRAWS


@cython.final
cdef class NoiseContrastive(NegativeSampling):
    """Negative sampling, with an offset on each word's score: see nce.py."""

    cdef const float[::1] offsets
    cdef float *target_offsets
    cdef float *drawn_offsets

    def __init__(self, Replica replica, table, int negatives, int reuse, int sets, int most_words, offsets):
        super().__init__(replica, table, negatives, reuse, sets, most_words)
        self.has_offsets, self.offsets = True, offsets
        self.target_offsets = <float *>self.arena.allocate(most_words, sizeof(float))
        self.drawn_offsets = <float *>self.arena.allocate(GROUPS_AHEAD * self.group_rows + DRAWS, sizeof(float))

    cdef void prepare(self, const int32_t *words, int count, uint64_t *random) noexcept nogil:
        cdef int i
        NegativeSampling.prepare(self, words, count, random)
        for i in range(count):
            self.target_offsets[i] = self.offsets[words[i]]

    cdef void choose(self, Batch *batch, int target, int coming) noexcept nogil:
        cdef float *offsets = batch.offsets + batch.output_count
        NegativeSampling.choose(self, batch, target, coming)
        offsets[0] = self.target_offsets[target]
        memcpy(offsets + 1, self.drawn_offsets + self.chosen, self.negatives * sizeof(float))

    cdef void keep_draws(self, const int32_t *words) noexcept nogil:
        cdef int i, unspent = self.drawn - self.first
        memmove(self.drawn_offsets, self.drawn_offsets + self.first, unspent * sizeof(float))
        for i in range(DRAWS):
            self.drawn_offsets[unspent + i] = self.offsets[words[i]]
        NegativeSampling.keep_draws(self, words)


@cython.final
cdef class Hinge(NegativeSampling):
    """The target should outscore each random word by 1, and each shortfall counts `weight` times."""

    cdef float weight

    def __init__(self, Replica replica, table, int negatives, int reuse, int sets, int most_words, float weight):
        super().__init__(replica, table, negatives, reuse, sets, most_words)
        self.ranks, self.weight = True, weight
        self.most_outputs += (negatives - 1) // (RANKED - 1)

    cdef void choose(self, Batch *batch, int target, int coming) noexcept nogil:
        """The kernel ranks short runs, so the negatives are spread out to put the target before each run."""
        cdef float **outputs = batch.outputs + batch.output_count
        cdef float *weights = batch.weights + batch.output_count
        cdef int at
        NegativeSampling.choose(self, batch, target, coming)
        for at in range(self.most_outputs - 1, RANKED - 1, -1):
            outputs[at] = outputs[at - at // RANKED] if at % RANKED else outputs[0]
        for at in range(self.most_outputs):
            weights[at] = self.weight
        batch.output_count += self.most_outputs - 1 - self.negatives


@cython.final
cdef class HierarchicalSoftmax(Loss):
    """The nodes on the target's Huffman path, with the label 1 where it takes branch 0."""

    cdef const int64_t[::1] starts
    cdef const int32_t[::1] steps
    cdef int *path_starts  # the paths of the chunk's words, end to end
    cdef int32_t *nodes
    cdef float **rows
    cdef float *labels

    def __init__(self, Replica replica, starts, steps, int most_words):
        longest = int(np.diff(starts).max())
        super().__init__(replica, longest)
        self.starts, self.steps = starts, steps
        self.path_starts = <int *>self.arena.allocate(most_words + 1, sizeof(int))
        self.nodes = <int32_t *>self.arena.allocate(most_words * longest, sizeof(int32_t))
        self.rows = <float **>self.arena.allocate(most_words * longest, sizeof(float *))
        self.labels = <float *>self.arena.allocate(most_words * longest, sizeof(float))

    cdef void prepare(self, const int32_t *words, int count, uint64_t *random) noexcept nogil:
        cdef int32_t *nodes = self.nodes
        cdef float *labels = self.labels
        cdef int i, length, total = 0
        for i in range(count):
            prefetch(&self.steps[self.starts[words[i]]])
            prefetch(&self.steps[self.starts[words[i] + 1] - 1])
        for i in range(count):
            length = self.starts[words[i] + 1] - self.starts[words[i]]
            memcpy(nodes + total, &self.steps[self.starts[words[i]]], length * sizeof(int32_t))
            self.path_starts[i] = total
            total += length
        self.path_starts[count] = total
        for i in range(total):
            labels[i], nodes[i] = 1 - 2 * (nodes[i] & 1), nodes[i] >> 1
        self.replica.locate(nodes, total, self.rows)

    cdef void choose(self, Batch *batch, int target, int coming) noexcept nogil:
        cdef int *starts = self.path_starts
        cdef int at, start = starts[target]
        append(batch, self.rows + start, self.labels + start, starts[target + 1] - start)
        for at in range(starts[coming] + CACHED_LEVELS, starts[coming + 1]):
            expect(batch, self.rows[at])

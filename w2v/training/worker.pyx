"""A worker trains on chunks. Its architecture picks each step's input rows, and its losses the outputs.

The windows of a chunk are taken in tiles: the few that are trained in one step.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uintptr_t

from w2v.kernel cimport LINE, MAX_INPUTS, Kernel, Outputs, active
from w2v.training.losses cimport Loss
from w2v.training.random cimport next_random
from w2v.training.rows cimport Rows, row
from w2v.training.windows cimport Window, Windows

import numpy as np

from w2v.training.memory import zero_rows


cdef enum:
    AHEAD = 2
    RING = 4  # tiles planned or in use


cdef struct Tile:
    Window *windows
    int count
    Outputs outputs


cdef class Worker:
    cdef const Kernel *kernel
    cdef Windows windows
    cdef Rows inputs
    cdef Loss first_loss, second_loss
    cdef int size, group
    cdef int64_t chunks_done
    cdef float alpha
    cdef float lane_loss[LINE]
    cdef uint32_t input_masks[MAX_INPUTS]  # the inputs that predict each window's word
    cdef Tile tiles[RING]
    cdef float **word_rows                 # the input row of each word of the chunk
    cdef list buffers
    cdef readonly double loss
    cdef readonly int64_t predictions

    def __init__(self, Windows windows, Rows inputs, losses, int size, int group):
        self.kernel, self.windows, self.inputs = active(), windows, inputs
        self.size, self.group = size, group
        self.first_loss, self.second_loss = [*losses, None][:2]
        self.buffers = []
        self.word_rows = <float **>self.allocate(len(windows.words))
        most_rows = group * sum([loss.most_rows for loss in losses])
        for i in range(RING):
            self.tiles[i].outputs.rows = <float **>self.allocate(most_rows)
            self.tiles[i].outputs.pull = <uint32_t *>self.allocate(most_rows)
            self.tiles[i].outputs.push = <uint32_t *>self.allocate(most_rows)

    cdef void *allocate(self, int64_t count) except NULL:
        """Room for `count` pointers, on cache lines that no other worker touches."""
        self.buffers.append(zero_rows(1, 2 * count + 1))
        return <void *><uintptr_t>self.buffers[len(self.buffers) - 1].ctypes.data

    @property
    def tokens(self):
        return self.windows.tokens

    def run(self, const int64_t[::1] chunks, const float[::1] alphas, uint64_t seed):
        """Trains on each chunk at its learning rate. The draws depend only on `seed` and the chunk."""
        cdef int64_t i
        cdef uint64_t state
        with nogil:
            for i in range(chunks.shape[0]):
                state = seed ^ chunks[i]
                self.alpha = alphas[i]
                self.run_chunk(chunks[i], next_random(&state))
                self.chunks_done += 1
                self.merge_rows(self.chunks_done)

    def merge(self):
        """Brings the shared matrices up to date with this worker's private rows."""
        self.merge_rows(0)

    cdef void merge_rows(self, int64_t chunks_done) noexcept nogil:
        self.inputs.merge(chunks_done)
        self.first_loss.rows.merge(chunks_done)
        if self.second_loss is not None:
            self.second_loss.rows.merge(chunks_done)

    cdef int run_chunk(self, int64_t chunk, uint64_t random) except -1 nogil:
        self.windows.load(chunk, &random)
        cdef int i, tiles = (self.windows.count + self.group - 1) // self.group
        if not tiles:
            return 0
        for i in range(self.windows.word_count):
            self.word_rows[i] = row(self.inputs, self.windows.words[i])
        self.first_loss.prepare(self.windows, tiles, &random)
        if self.second_loss is not None:
            self.second_loss.prepare(self.windows, tiles, &random)

        # Tiles are planned early, so that their rows are in the cache when they are trained.
        for i in range(-AHEAD, tiles):
            if i + AHEAD < tiles:
                self.plan(&self.tiles[(i + AHEAD) % RING], i + AHEAD)
            if i >= 0:
                self.train(&self.tiles[i % RING], &self.tiles[min(i + AHEAD, tiles - 1) % RING].outputs)
        for i in range(LINE):
            self.loss += self.lane_loss[i]
            self.lane_loss[i] = 0
        return 0

    cdef void plan(self, Tile *tile, int number) noexcept nogil:
        cdef int32_t words[MAX_INPUTS]
        cdef int i, entering, count = min(self.group, self.windows.count - number * self.group)
        cdef Window *window
        tile.windows = self.windows.windows + number * self.group
        for i in range(count):
            window = tile.windows + i
            words[i] = self.windows.words[window.centre]
            entering = min(window.centre + self.windows.radius, self.windows.word_count - 1)
            self.kernel.fetch(self.word_rows[entering], self.size)
        tile.count, tile.outputs.count = count, 0
        self.first_loss.choose(&tile.outputs, words, self.input_masks, count)
        if self.second_loss is not None:
            self.second_loss.choose(&tile.outputs, words, self.input_masks, count)

    cdef void train(self, Tile *tile, Outputs *following) noexcept nogil:
        """Each architecture's own part."""


cdef inline void swap_centre(float **rows, Window *window) noexcept nogil:
    """Moves the centre to the window's start, which leaves the context in one run; or moves it back."""
    rows[window.start], rows[window.centre] = rows[window.centre], rows[window.start]


cdef class SkipGram(Worker):
    """Each context word predicts the centre."""

    cdef int most_inputs

    def __init__(self, windows, inputs, losses, size, most_inputs):
        super().__init__(windows, inputs, losses, size, 1)
        self.most_inputs = min(most_inputs, MAX_INPUTS)
        self.input_masks[0] = (1 << MAX_INPUTS) - 1

    cdef void train(self, Tile *tile, Outputs *following) noexcept nogil:
        cdef Window *window = tile.windows
        cdef int start = window.start + 1
        swap_centre(self.word_rows, window)
        while start < window.end:
            self.kernel.step(self.word_rows + start, min(window.end - start, self.most_inputs), &tile.outputs,
                             following, self.size, self.alpha, self.lane_loss)
            start += self.most_inputs
        swap_centre(self.word_rows, window)
        self.predictions += window.end - window.start - 1


cdef class Cbow(Worker):
    """The mean of the context predicts the centre. As in the C tool, each context word gets the mean's whole
    change, not a share of it."""

    cdef float *means[MAX_INPUTS]
    cdef float *old_means[MAX_INPUTS]

    def __init__(self, windows, inputs, losses, size, most_inputs):
        super().__init__(windows, inputs, losses, size, min(most_inputs, MAX_INPUTS))
        for i in range(self.group):
            self.input_masks[i] = 1 << i
            self.means[i] = <float *>self.allocate(size // 2 + LINE)
            self.old_means[i] = <float *>self.allocate(size // 2 + LINE)

    cdef void train(self, Tile *tile, Outputs *following) noexcept nogil:
        cdef Window *window
        cdef int i
        for i in range(tile.count):
            window = tile.windows + i
            swap_centre(self.word_rows, window)
            self.kernel.pool(self.word_rows + window.start + 1, window.end - window.start - 1, self.size,
                             self.means[i], self.old_means[i])
            swap_centre(self.word_rows, window)
        self.kernel.step(self.means, tile.count, &tile.outputs, following, self.size, self.alpha,
                         self.lane_loss)
        for i in range(tile.count):
            window = tile.windows + i
            swap_centre(self.word_rows, window)
            self.kernel.spread(self.word_rows + window.start + 1, window.end - window.start - 1, self.size,
                               self.means[i], self.old_means[i])
            swap_centre(self.word_rows, window)
        self.predictions += tile.count

"""A worker trains on chunks. Its architecture picks each step's input rows, and its losses the outputs.

The windows of a chunk are taken in tiles: the few that are trained in one step.
"""

from libc.stdint cimport int32_t, uintptr_t
from libc.string cimport memcpy

from w2v.kernel cimport active
from w2v.engine.random cimport next_random
from w2v.engine.replica cimport claim, row

from w2v.engine.matrices import zero_rows


cdef class Worker:
    """`frozen` is None, or is 1 for each word whose input row must stay as it is. `pooling` is None without
    subwords."""

    def __init__(self, Windows windows, Replica inputs, losses, int size, int most_inputs, frozen, Pooling pooling,
                 int group):
        self.kernel, self.windows, self.inputs, self.frozen = active(), windows, inputs, frozen
        self.size, self.most_inputs, self.group = size, most_inputs, group
        if not 1 <= most_inputs <= MAX_INPUTS:
            raise ValueError(most_inputs)
        self.views = [inputs, *[(<Loss?>loss).rows for loss in losses]]
        self.pooling = pooling
        for i in range(MAX_INPUTS):
            self.ones[i] = 1
        if pooling is not None:
            self.views.append(pooling.ngrams)
        self.first_loss, self.second_loss = [*losses, None][:2]
        self.buffers = []
        self.word_rows = <float **>self.allocate(len(windows.words))
        for i in range(2 * MAX_INPUTS):
            self.scratch[i] = <float *>self.allocate(size // 2 + LINE)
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
        with nogil:
            for i in range(chunks.shape[0]):
                self.run_chunk(chunks[i], alphas[i], seed)
                self.chunks_done += 1
                self.merge_rows(self.chunks_done)

    def merge(self):
        """Brings the shared matrices up to date with this worker's private rows."""
        self.merge_rows(0)

    cdef void merge_rows(self, int64_t chunks_done) noexcept nogil:
        self.inputs.merge(chunks_done)
        if self.pooling is not None:
            self.pooling.ngrams.merge(chunks_done)
        self.first_loss.rows.merge(chunks_done)
        if self.second_loss is not None:
            self.second_loss.rows.merge(chunks_done)

    cdef int run_chunk(self, int64_t chunk, float alpha, uint64_t seed) except -1 nogil:
        seed ^= chunk
        cdef uint64_t random = next_random(&seed)
        self.alpha = alpha
        self.windows.load(chunk, &random)
        cdef int i, tiles = (self.windows.count + self.group - 1) // self.group
        if not tiles:
            return 0
        if self.inputs.isolated:
            for i in range(self.windows.word_count):
                claim(self.inputs, self.windows.words[i])
            self.inputs.copy_claimed()
        if self.pooling is None:
            for i in range(self.windows.word_count):
                self.word_rows[i] = row(self.inputs, self.windows.words[i])
        else:
            self.pooling.pool(self.windows, self.word_rows)
        self.first_loss.prepare(self.windows, tiles, &random)
        if self.second_loss is not None:
            self.second_loss.prepare(self.windows, tiles, &random)

        # Tiles are planned early, so that their rows are in the cache when they are trained.
        for i in range(-AHEAD, tiles):
            if i + AHEAD < tiles:
                self.plan(&self.tiles[(i + AHEAD) % RING], i + AHEAD)
            if i >= 0:
                self.train(&self.tiles[i % RING], &self.tiles[min(i + AHEAD, tiles - 1) % RING].outputs)
        if self.pooling is not None:
            self.pooling.spread()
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

    cdef float **writable(self, Window *window, int start, int count) noexcept nogil:
        """word_rows[start:start + count] of a window whose centre is swapped out, with each frozen row replaced
        by a copy in the first half of `scratch`."""
        cdef int i, place
        if self.frozen is None:
            return self.word_rows + start
        for i in range(count):
            place = window.start if start + i == window.centre else start + i
            self.context[i] = self.word_rows[start + i]
            if self.frozen[self.windows.words[place]]:
                memcpy(self.scratch[i], self.context[i], 4 * self.inputs.shared.shape[1])
                self.context[i] = self.scratch[i]
        return self.context

    cdef void train(self, Tile *tile, Outputs *following) noexcept nogil:
        """Each architecture's own part."""


cdef inline void swap_centre(float **rows, Window *window) noexcept nogil:
    """Moves the centre to the window's start, which leaves the context in one run; or moves it back."""
    rows[window.start], rows[window.centre] = rows[window.centre], rows[window.start]


cdef class SkipGram(Worker):
    """Each context word predicts the centre."""

    def __init__(self, windows, inputs, losses, size, most_inputs, frozen, pooling):
        super().__init__(windows, inputs, losses, size, most_inputs, frozen, pooling, 1)
        self.input_masks[0] = (1 << MAX_INPUTS) - 1

    cdef void train(self, Tile *tile, Outputs *following) noexcept nogil:
        cdef Window *window = tile.windows
        cdef int count, start = window.start + 1
        swap_centre(self.word_rows, window)
        while start < window.end:
            count = min(window.end - start, self.most_inputs)
            self.kernel.step(self.writable(window, start, count), count, &tile.outputs, following, self.size,
                             self.alpha, self.lane_loss)
            start += count
        swap_centre(self.word_rows, window)
        self.predictions += window.end - window.start - 1


cdef class Cbow(Worker):
    """The mean of the context predicts the centre. As in the C tool, each context word gets the mean's whole
    change, not a share of it."""

    def __init__(self, windows, inputs, losses, size, most_inputs, frozen, pooling):
        if 2 * most_inputs > MAX_INPUTS:
            raise ValueError(most_inputs)
        super().__init__(windows, inputs, losses, size, most_inputs, frozen, pooling, most_inputs)
        for i in range(self.group):
            self.input_masks[i] = 1 << i

    cdef void train(self, Tile *tile, Outputs *following) noexcept nogil:
        cdef float **means = self.scratch + MAX_INPUTS
        cdef float **old_means = means + self.group
        cdef Window *window
        cdef int i, start, count
        for i in range(tile.count):
            window = tile.windows + i
            swap_centre(self.word_rows, window)
            self.kernel.pool(self.word_rows + window.start + 1, window.end - window.start - 1, self.size,
                             means[i], old_means[i])
            swap_centre(self.word_rows, window)
        self.kernel.step(means, tile.count, &tile.outputs, following, self.size, self.alpha, self.lane_loss)
        for i in range(tile.count):
            window, start = tile.windows + i, tile.windows[i].start + 1
            swap_centre(self.word_rows, window)
            while start < window.end:
                count = min(window.end - start, <int>MAX_INPUTS)
                self.kernel.spread(self.writable(window, start, count), self.ones, count, self.size, means[i],
                                   old_means[i])
                start += count
            swap_centre(self.word_rows, window)
        self.predictions += tile.count

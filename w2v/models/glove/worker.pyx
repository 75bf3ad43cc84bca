"""A GloVe worker trains on chunks of a file of cells."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from w2v.corpus.scratch cimport read_at
from w2v.kernel cimport Cell, Kernel, active

import numpy as np


cdef class GloveWorker:
    """The file holds each pair of words once, and each is trained both ways round."""

    cdef const Kernel *kernel
    cdef float[:, ::1] words, contexts
    cdef uint8_t[::1] buffer
    cdef int descriptor, size
    cdef int64_t length, chunk_length
    cdef readonly double loss
    cdef readonly int64_t predictions

    def __init__(self, file, int64_t length, int64_t chunk_length, words, contexts, int size):
        self.kernel, self.words, self.contexts, self.size = active(), words, contexts, size
        self.descriptor, self.length, self.chunk_length = file.fileno(), length, chunk_length
        self.buffer = np.empty(chunk_length * sizeof(Cell), np.uint8)

    @property
    def tokens(self):
        return self.predictions

    def run(self, const int64_t[::1] chunks, const float[::1] alphas, uint64_t seed):
        cdef Cell *cells = <Cell *>&self.buffer[0]
        cdef Cell cell
        cdef int64_t i, j, start, count, turned
        with nogil:
            for i in range(chunks.shape[0]):
                start = chunks[i] * self.chunk_length
                count, turned = min(self.chunk_length, self.length - start), 0
                read_at(self.descriptor, cells, count * sizeof(Cell), start * sizeof(Cell))
                self.fit(cells, count, alphas[i])
                for j in range(count):
                    cell = cells[j]
                    cells[turned] = Cell(cell.context, cell.word, cell.target, cell.weight)
                    turned += cell.word != cell.context
                self.fit(cells, turned, alphas[i])

    def merge(self):
        """It has no private rows: no word is in more than a small share of the cells."""

    cdef void fit(self, Cell *cells, int count, float alpha) noexcept nogil:
        cdef float loss = 0
        self.kernel.fit(&self.words[0, 0], &self.contexts[0, 0], cells, count, self.size, alpha, &loss)
        self.loss += loss
        self.predictions += count

"""A GloVe worker trains on chunks of a file of cells."""

from libc.stdint cimport int64_t, uint64_t

from w2v.corpus.scratch cimport read_at
from w2v.engine.memory cimport Gap
from w2v.engine.worker cimport Worker
from w2v.kernel cimport Cell, Kernel, active


cdef class GloveWorker(Worker):
    """The file holds each pair of words once, and each is trained both ways round.

    It needs no replicas: no word is in more than a small share of the cells.
    """

    cdef const Kernel *kernel
    cdef float[:, ::1] words, contexts
    cdef Cell *cells
    cdef int descriptor, size
    cdef int64_t length, chunk_length
    cdef Gap gap

    def __init__(self, file, int64_t length, int64_t chunk_length, words, contexts, int size):
        self.kernel, self.words, self.contexts, self.size = active(), words, contexts, size
        self.descriptor, self.length, self.chunk_length = file.fileno(), length, chunk_length
        self.cells = <Cell *>self.arena.allocate(chunk_length, sizeof(Cell))

    cdef int train(self, int64_t chunk, float alpha, uint64_t random) except -1 nogil:
        cdef int64_t i, start = chunk * self.chunk_length, turned = 0
        cdef int64_t count = min(self.chunk_length, self.length - start)
        cdef Cell cell
        read_at(self.descriptor, self.cells, count * sizeof(Cell), start * sizeof(Cell))
        self.fit(count, alpha)
        for i in range(count):
            cell = self.cells[i]
            self.cells[turned] = Cell(cell.context, cell.word, cell.target, cell.weight)
            turned += cell.word != cell.context
        self.fit(turned, alpha)
        return 0

    cdef void fit(self, int count, float alpha) noexcept nogil:
        cdef float loss = 0
        self.kernel.fit(&self.words[0, 0], &self.contexts[0, 0], self.cells, count, self.size, alpha, &loss)
        self.loss += loss
        self.tokens += count
        self.predictions += count

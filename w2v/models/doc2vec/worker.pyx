"""Turns documents into examples for the step: in training, and for new documents."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from w2v.corpus.scratch cimport read_at
from w2v.engine.memory cimport Arena, Gap
from w2v.engine.random cimport below, next_quick_random, next_random
from w2v.engine.replica cimport Replica
from w2v.engine.worker cimport Worker
from w2v.kernel cimport LINE
from w2v.models.step cimport Step, add_example

cdef enum:
    AHEAD = 2  # places along the text between fetching a row and using it


cdef class Dbow:
    """A document's row predicts each of its words.

    It trains a piece of text at a time, of up to `most_ids` ids in `most_lines` lines. As for word vectors, the
    piece is cut into strands that take turns, so that the examples which share their negatives lie far apart.
    """

    cdef Arena arena
    cdef Step step
    cdef const uint32_t[::1] thresholds
    cdef int strands, most_ids, size, width, count
    cdef int32_t *words   # that survive subsampling
    cdef int32_t *lines   # of each of them
    cdef int32_t *starts  # of each line in `words`
    cdef float *documents  # a row for each line
    cdef float **inputs    # of the examples that wait in the step
    cdef float whole_rate
    cdef Gap gap

    def __init__(self, Step step, thresholds, int strands, int most_ids, int most_lines):
        self.arena, self.step, self.thresholds = Arena(), step, thresholds
        self.strands, self.most_ids, self.whole_rate = strands, most_ids, 1
        self.size, self.width = step.size, (step.size + LINE - 1) // LINE * LINE
        self.words = <int32_t *>self.arena.allocate(most_ids + 1, sizeof(int32_t))
        self.lines = <int32_t *>self.arena.allocate(most_ids + 1, sizeof(int32_t))
        self.starts = <int32_t *>self.arena.allocate(most_ids + 2, sizeof(int32_t))
        self.documents = <float *>self.arena.allocate(most_lines * <int64_t>self.width, sizeof(float))
        self.inputs = <float **>self.arena.allocate(step.examples, sizeof(float *))

    cdef inline float *row(self, int64_t line) noexcept nogil:
        return self.documents + line * self.width

    cdef int subsample(self, const int32_t *ids, int length, uint64_t *random) noexcept nogil:
        """Takes the next piece, and returns its number of line ends. A line with any word keeps one, or a
        short document of common words might never be trained."""
        cdef const uint32_t *thresholds = &self.thresholds[0]
        cdef int32_t *words = self.words
        cdef int32_t *lines = self.lines
        cdef uint64_t state = next_random(random)
        cdef int first, at = 0, count = 0, line = 0
        while at <= length:
            first, self.starts[line] = at, count
            while at < length and ids[at]:  # every store is made, because a branch could not be predicted
                words[count], lines[count] = ids[at], line
                count += next_quick_random(&state) >> 1 < thresholds[ids[at]]
                at += 1
            if at > first and count == self.starts[line]:
                words[count] = ids[first + below(next_random(random), at - first)]
                count += 1
            at, line = at + 1, line + 1
        self.count = self.starts[line] = count
        return line - 1

    cdef double train(self, float alpha, uint64_t *random) noexcept nogil:
        """Trains the piece on the rows in `documents`, and returns its total loss."""
        cdef int first, centre, rounds = (self.count + self.strands - 1) // self.strands
        self.step.start(self.words, self.count, alpha, random)
        self.start(random)
        for first in range(rounds):
            centre = first
            while centre < self.count:
                self.add(centre, min(centre + AHEAD, self.count - 1))
                centre += rounds
        return self.step.finish()

    cdef void start(self, uint64_t *random) noexcept nogil:
        pass

    cdef void add(self, int centre, int coming) noexcept nogil:
        cdef float **inputs = self.inputs + self.step.batch.example_count
        inputs[0] = self.row(self.lines[centre])
        add_example(self.step, inputs, &self.whole_rate, 1, 1, centre, inputs[0], coming)


@cython.final
cdef class Dm(Dbow):
    """The mean of a document's row and of the words around a word predicts that word.

    The document gets the mean's whole change, and the words share it. So a word that fills its window moves
    no faster than any other. Without `trains_words`, their rows are not written.
    """

    cdef Replica replica
    cdef float **word_rows
    cdef float *rates
    cdef int radius
    cdef bint trains_words
    cdef uint64_t random
    cdef Gap last_gap

    def __init__(self, Step step, thresholds, int strands, int most_ids, int most_lines, Replica replica,
                 int radius, bint trains_words):
        super().__init__(step, thresholds, strands, most_ids, most_lines)
        self.replica, self.radius, self.trains_words = replica, radius, trains_words
        self.word_rows = <float **>self.arena.allocate(most_ids, sizeof(float *))
        self.inputs = <float **>self.arena.allocate(step.examples * (2 * radius + 1), sizeof(float *))
        self.rates = <float *>self.arena.allocate(step.examples * (2 * radius + 1), sizeof(float))

    cdef void start(self, uint64_t *random) noexcept nogil:
        self.replica.locate(self.words, self.count, self.word_rows)
        self.random = next_random(random)

    cdef void add(self, int centre, int coming) noexcept nogil:
        cdef int line = self.lines[centre], radius = 1 + below(next_random(&self.random), self.radius)
        cdef int start = max(centre - radius, self.starts[line])
        cdef int at, count = min(centre + radius + 1, self.starts[line + 1]) - start
        cdef int slot = self.step.batch.example_count * (2 * self.radius + 1)
        cdef float **inputs = self.inputs + slot
        cdef float *rates = self.rates + slot
        cdef float share = <float>self.trains_words / count
        for at in range(count):
            inputs[at], rates[at] = self.word_rows[start + at], share
        inputs[centre - start], rates[centre - start] = self.row(line), 1  # in the predicted word's place
        add_example(self.step, inputs, rates, count, count, centre,
                    self.word_rows[min(coming + self.radius, self.count - 1)], coming)


@cython.final
cdef class DocumentWorker(Worker):
    """Trains a chunk on copies of its documents' rows, and then puts them back.

    The matrix of documents can so do without padding, which for millions of rows is most of a gigabyte. It
    needs no replica, because few chunks meet in a document. Where two do at once, the later one's row stands.
    """

    cdef Dbow architecture
    cdef float[:, ::1] documents
    cdef const int64_t[::1] first_lines
    cdef int descriptor
    cdef int64_t length
    cdef int32_t *ids
    cdef Gap gap

    def __init__(self, Dbow architecture, ids, first_lines, documents):
        """A chunk has the architecture's `most_ids`, and begins in the line first_lines[chunk]."""
        self.architecture, self.first_lines, self.documents = architecture, first_lines, documents
        self.descriptor, self.length = ids.file.fileno(), ids.length
        self.ids = <int32_t *>self.arena.allocate(architecture.most_ids, sizeof(int32_t))

    cdef int train(self, int64_t chunk, float alpha, uint64_t random) except -1 nogil:
        cdef int64_t start = chunk * self.architecture.most_ids, first = self.first_lines[chunk]
        cdef int length = min(self.architecture.most_ids, self.length - start)
        cdef int64_t line, row_bytes = self.architecture.size * sizeof(float)
        read_at(self.descriptor, self.ids, 4 * length, 4 * start)
        cdef int line_ends = self.architecture.subsample(self.ids, length, &random)
        cdef int lines = line_ends + (self.ids[length - 1] != 0)
        for line in range(lines):
            memcpy(self.architecture.row(line), &self.documents[first + line, 0], row_bytes)
        self.loss += self.architecture.train(alpha, &random)
        for line in range(lines):
            memcpy(&self.documents[first + line, 0], self.architecture.row(line), row_bytes)
        self.tokens += length - line_ends
        self.predictions += self.architecture.count
        return 0


def infer(Dbow architecture, const int32_t[::1] ids, const int64_t[::1] lengths, const float[::1] alphas,
          float[:, ::1] rows):
    """Fits a row to each document, in an epoch for each of `alphas`. The documents lie end to end in `ids`.

    Each starts from zeros, with draws that are seeded by its own words, so nothing else bears on it.
    """
    cdef int64_t document, epoch, at, piece, pieces, low, high, start = 0, length
    cdef uint64_t random
    with nogil:
        for document in range(lengths.shape[0]):
            length, random = lengths[document], 0
            for at in range(start, start + length):
                random = next_random(&random) ^ ids[at]
            memset(architecture.documents, 0, architecture.width * sizeof(float))
            pieces = (length + architecture.most_ids - 1) // architecture.most_ids
            for epoch in range(alphas.shape[0]):
                for piece in range(pieces):
                    low, high = length * piece // pieces, length * (piece + 1) // pieces
                    architecture.subsample(&ids[start + low], high - low, &random)
                    architecture.train(alphas[epoch], &random)
            memcpy(&rows[document, 0], architecture.documents, architecture.size * sizeof(float))
            start += length

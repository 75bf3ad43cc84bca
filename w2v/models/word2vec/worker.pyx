"""The two architectures. Each turns a chunk's windows into examples: which rows predict which words."""

from w2v.kernel cimport MOST_INPUTS
from w2v.models.step cimport add_example
from w2v.models.word2vec.windows cimport Window


cdef class WindowWorker(Worker):
    def __init__(self, Windows windows, Inputs inputs, Step step):
        self.windows, self.inputs, self.step = windows, inputs, step

    cdef int train(self, int64_t chunk, float alpha, uint64_t random) except -1 nogil:
        self.tokens += self.windows.load(chunk, &random)
        if not self.windows.count:
            return 0
        self.inputs.start(self.windows.words, self.windows.word_count, self.windows.contexts, alpha)
        self.step.start(self.windows.words, self.windows.word_count, alpha, &random)
        self.predictions += self.add_examples()
        self.loss += self.step.finish()
        self.inputs.finish()
        return 0

    cdef int locate_rows(self, int64_t chunk, uint64_t random) except -1 nogil:
        self.windows.load(chunk, &random)
        cdef int64_t most_examples = <int64_t>self.windows.count * ((2 * self.windows.radius - 1) // MOST_INPUTS + 1)
        if most_examples:
            self.inputs.locate(self.windows.words, self.windows.word_count)
            self.step.rehearse(self.windows.words, self.windows.word_count, most_examples, &random)
        return 0

    cdef int64_t add_examples(self) noexcept nogil:
        """Each architecture's own part. Returns the number of predictions."""
        return 0


cdef inline void add_context(WindowWorker worker, int number, int start, int stop) noexcept nogil:
    """The words at [start, stop), without the centre of window `number`, predict that centre."""
    cdef Window *windows = worker.windows.windows
    cdef int centre = windows[number].centre
    cdef bint has_centre = start <= centre < stop
    # The rows of the step after the next are fetched meanwhile: its target, and the word that enters its window.
    cdef int coming = windows[min(number + 2 * worker.step.examples, worker.windows.count - 1)].centre
    cdef int entering = min(coming + worker.windows.radius, worker.windows.word_count - 1)
    cdef float alpha = worker.step.alpha, damping = worker.inputs.step_dampings[centre]
    cdef const float *rates = worker.inputs.rates
    if damping < 1:  # an output row would get one change many times, so this example has a gentler step
        worker.step.run()
        worker.step.alpha, rates = alpha * damping, worker.inputs.rates_within(damping, start, stop)
    add_example(worker.step, worker.inputs.rows + start, rates + start, stop - start - has_centre,
                centre - start if has_centre else stop - start, centre, worker.inputs.rows[entering], coming)
    if damping < 1:
        worker.step.run()
        worker.step.alpha = alpha


cdef class SkipGram(WindowWorker):
    """Each context word predicts the centre. Its step must not average."""

    cdef int64_t add_examples(self) noexcept nogil:
        cdef int number, start, stop
        cdef int64_t predictions = 0
        cdef Window window
        for number in range(self.windows.count):
            window = self.windows.windows[number]
            start = window.start
            while start < window.end:  # a wide window makes several examples
                stop = min(start + MOST_INPUTS + (start <= window.centre <= start + MOST_INPUTS), window.end)
                add_context(self, number, start, stop)
                start = stop
            predictions += window.end - window.start - 1
        return predictions


cdef class Cbow(WindowWorker):
    """The mean of the context predicts the centre. As in the C tool, each context word gets the mean's whole
    change, not a share of it."""

    cdef int64_t add_examples(self) noexcept nogil:
        cdef int number
        for number in range(self.windows.count):
            add_context(self, number, self.windows.windows[number].start, self.windows.windows[number].end)
        return self.windows.count

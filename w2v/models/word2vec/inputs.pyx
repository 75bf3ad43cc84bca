"""The input row of each word of a chunk, and the share of each change that it receives."""

cdef enum:
    SLOTS = 4096  # words are counted by id modulo this; a rare clash makes a word seem to occur once more
    OUTPUT_SLACK = 3  # an output row bears this many times the repeats that an input row does


cdef class Inputs:
    """`rates` is an `InputRates`, which explains them."""

    def __init__(self, Replica replica, rates, int most_words):
        self.arena, self.replica = Arena(), replica
        self.span, self.examples, self.safe_repeats = rates.span, rates.examples, rates.safe_repeats
        self.is_given, self.given_rate, self.thaw_alpha = rates.is_given, rates.given_rate, rates.thaw_alpha
        self.rows = <float **>self.arena.allocate(most_words, sizeof(float *))
        self.rates = self.dampings = <float *>self.arena.allocate(most_words, sizeof(float))
        if self.is_given is not None:
            self.rates = <float *>self.arena.allocate(most_words, sizeof(float))
        self.step_dampings = <float *>self.arena.allocate(most_words, sizeof(float))
        self.spare_rates = <float *>self.arena.allocate(most_words, sizeof(float))
        self.counts = <uint16_t *>self.arena.allocate(SLOTS, sizeof(uint16_t))

    cdef void start(self, const int32_t *words, int count, float contexts, float alpha) noexcept nogil:
        """`contexts` is the usual size of the chunk's windows."""
        cdef int i, stop, start = 0
        cdef float given_rate = self.given_rate if alpha <= self.thaw_alpha else 0
        while start < count:
            stop = start + self.span if count - start >= 2 * self.span else count
            self.damp(words, start, stop, contexts)
            start = stop
        if self.is_given is not None:
            for i in range(count):
                self.rates[i] = self.dampings[i] * (given_rate if self.is_given[words[i]] else 1)
        self.locate(words, count)
        self.load()

    cdef void damp(self, const int32_t *words, int start, int stop, float contexts) noexcept nogil:
        cdef float repeats_per_token = contexts * self.examples / (stop - start)
        cdef int i, others, safe_others = <int>min((self.safe_repeats - 1) / repeats_per_token, stop - start)
        cdef uint16_t *counts = self.counts
        cdef float *dampings = self.dampings
        cdef float for_outputs = 1
        for i in range(start, stop):
            counts[words[i] & (SLOTS - 1)] += 1
        for i in range(start, stop):
            others = counts[words[i] & (SLOTS - 1)] - 1
            dampings[i] = 1
            if others > safe_others:
                dampings[i] = self.safe_repeats / (1 + others * repeats_per_token)
                for_outputs = min(for_outputs, OUTPUT_SLACK * dampings[i])
        for i in range(start, stop):
            counts[words[i] & (SLOTS - 1)] = 0
            self.step_dampings[i] = min(dampings[i], for_outputs)

    cdef const float *rates_within(self, float damping, int start, int stop) noexcept nogil:
        """The rates at [start, stop) for a step that is damped as a whole, so that no row is damped twice."""
        cdef int i
        for i in range(start, stop):
            self.spare_rates[i] = self.rates[i] / max(self.dampings[i], damping)
        return self.spare_rates

    cdef void locate(self, const int32_t *words, int count) noexcept nogil:
        self.replica.locate(words, count, self.rows)

    cdef void load(self) noexcept nogil:
        """Fills the located rows, if they are not the matrix's own."""

    cdef void finish(self) noexcept nogil:
        """The chunk has been trained."""

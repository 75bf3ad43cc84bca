"""The input row of each word of a chunk, and the share of each change that it receives."""

cdef enum:
    SLOTS = 4096  # words are counted by id modulo this; a rare clash makes a word seem to occur once more


cdef class Inputs:
    """`rates` is an `InputRates`, which explains them."""

    def __init__(self, Replica replica, rates, int most_words):
        self.arena, self.replica, self.damping = Arena(), replica, rates.damping
        self.is_given, self.given_rate, self.thaw_alpha = rates.is_given, rates.given_rate, rates.thaw_alpha
        self.rows = <float **>self.arena.allocate(most_words, sizeof(float *))
        self.rates = <float *>self.arena.allocate(most_words, sizeof(float))
        self.counts = <uint16_t *>self.arena.allocate(SLOTS, sizeof(uint16_t))

    cdef void start(self, const int32_t *words, int count, float alpha) noexcept nogil:
        cdef int i, stop, start = 0, span = self.damping.shape[0] - 1
        cdef const float *damping = &self.damping[0]
        cdef uint16_t *counts = self.counts
        cdef float *rates = self.rates
        cdef float given_rate = self.given_rate if alpha <= self.thaw_alpha else 0
        while start < count:
            stop = min(start + span, count)
            for i in range(start, stop):
                counts[words[i] & (SLOTS - 1)] += 1
            for i in range(start, stop):
                rates[i] = damping[counts[words[i] & (SLOTS - 1)]]
            for i in range(start, stop):
                counts[words[i] & (SLOTS - 1)] = 0
            start = stop
        if self.is_given is not None:
            for i in range(count):
                rates[i] *= given_rate if self.is_given[words[i]] else 1
        self.locate(words, count)
        self.load()

    cdef void locate(self, const int32_t *words, int count) noexcept nogil:
        self.replica.locate(words, count, self.rows)

    cdef void load(self) noexcept nogil:
        """Fills the located rows, if they are not the matrix's own."""

    cdef void finish(self) noexcept nogil:
        """The chunk has been trained."""

"""Subwords: a word's input row is the mean of its own row and those of its n-grams.

Each distinct word of a chunk is pooled once. The chunk trains those means as if they were rows, and at its end
the change of each is added to the rows that it was made of.
"""

cimport cython

from w2v.kernel cimport active
from w2v.engine.replica cimport claim, row

import numpy as np

from w2v.engine.matrices import zero_rows


@cython.final
cdef class Pooling:
    """A row gets its rate times the change of the mean."""

    def __init__(self, Replica own, Replica ngrams, layout, own_rates, ngram_rates, int size, Windows windows):
        self.kernel, self.own, self.ngrams, self.size = active(), own, ngrams, size
        self.starts, self.members = layout.starts, layout.rows
        self.own_rates, self.ngram_rates = own_rates, ngram_rates
        room, longest = min(len(windows.words), len(own_rates)), 1 + layout.per_word().max()
        self.places, self.words = np.zeros(len(own_rates), np.int32), np.zeros(room, np.int32)
        self.means, self.old_means = zero_rows(room, size), zero_rows(room, size)
        self.rows, self.rates = zero_rows(1, 2 * longest)[0].view(np.uintp), zero_rows(1, longest)[0]  # whole lines

    cdef void pool(self, Windows windows, float **word_rows) noexcept nogil:
        cdef int i, word
        cdef int64_t at
        self.count = 0
        for i in range(windows.word_count):
            word = windows.words[i]
            if not self.places[word]:
                self.words[self.count] = word
                self.count += 1
                self.places[word] = self.count
            word_rows[i] = &self.means[self.places[word] - 1, 0]
        if self.ngrams.isolated:
            for i in range(self.count):
                for at in range(self.starts[self.words[i]], self.starts[self.words[i] + 1]):
                    claim(self.ngrams, self.members[at])
            self.ngrams.copy_claimed()
        for i in range(self.count):
            self.kernel.pool(<float **>&self.rows[0], self.list_rows(i), self.size, &self.means[i, 0],
                             &self.old_means[i, 0])

    cdef void spread(self) noexcept nogil:
        cdef int i
        for i in range(self.count):
            self.kernel.spread(<float **>&self.rows[0], &self.rates[0], self.list_rows(i), self.size,
                               &self.means[i, 0], &self.old_means[i, 0])
            self.places[self.words[i]] = 0

    cdef int list_rows(self, int place) noexcept nogil:
        """Fills `rows` and `rates` for one word and returns their number. It fetches the next word's rows."""
        cdef int word = self.words[place], following = self.words[min(place + 1, self.count - 1)], count = 1
        cdef int64_t at
        self.kernel.fetch(row(self.own, following), self.size)
        for at in range(self.starts[following], self.starts[following + 1]):
            self.kernel.fetch(row(self.ngrams, self.members[at]), self.size)
        self.rows[0], self.rates[0] = <uintptr_t>row(self.own, word), self.own_rates[word]
        for at in range(self.starts[word], self.starts[word + 1]):
            self.rows[count] = <uintptr_t>row(self.ngrams, self.members[at])
            self.rates[count] = self.ngram_rates[self.members[at]]
            count += 1
        return count

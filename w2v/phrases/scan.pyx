"""The loops over tokens. A block of ids may end inside a phrase, so each says how much of it was settled.

A `Words` table serves as a set of id sequences, with their bytes as the words.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from w2v.kernel cimport prefetch
from w2v.words cimport Slot, Words, find_slot, home_slot, key_of, length_at, load_eight, number_of, word_at

import numpy as np

cpdef enum Role:
    WORD
    CONNECTOR  # only inside a phrase
    BARRIER    # never in one

cdef enum:
    MOST_CONNECTORS = 6  # in a row
    FILTER_BITS = 16  # for each phrase, at least: one pair in 16 then passes the filter by chance
    AHEAD = 16  # items between fetching memory and using it

cdef uint64_t TAIL = 1ULL << 31

cdef extern from * nogil:
    int trailing_zeros "__builtin_ctzll"(uint64_t value)


cdef inline uint64_t sequence_key(const int32_t *ids, int64_t count) noexcept nogil:
    return load_eight(<const uint8_t *>ids) if count == 2 else key_of(<const uint8_t *>ids, 4 * count)


def list_pairs(const int32_t[::1] ids, const uint8_t[::1] roles, Words tails not None):
    """A key, first << 32 | second, for each word and the next that is not a connector.

    With connectors between them, `second` is TAIL plus the number in `tails` of all that follows the first.
    """
    result = np.empty(ids.shape[0], np.uint64)
    cdef uint64_t[::1] keys = result
    cdef int64_t at = 0, end, count = 0, size = ids.shape[0]
    cdef uint64_t second
    with nogil:
        while at < size:
            if roles[ids[at]] == WORD:
                end = at + 1
                while end < size and end - at <= MOST_CONNECTORS and roles[ids[end]] == CONNECTOR:
                    end += 1
                if end == size:
                    break
                if roles[ids[end]] == WORD:
                    second = ids[end]
                    if end > at + 1:
                        second = TAIL + number_of(tails, <const uint8_t *>&ids[at + 1], 4 * (end - at),
                                                  sequence_key(&ids[at + 1], end - at))
                    keys[count] = <uint64_t>ids[at] << 32 | second
                    count += 1
            at += 1
    return result[:count], at


def expand_pairs(const uint64_t[::1] keys, Words tails not None):
    """The ids of the words behind each key of `list_pairs`, end to end; and how many each key has."""
    id_array = np.empty(keys.shape[0] * (2 + MOST_CONNECTORS if tails.count else 2), np.int32)
    length_array = np.empty(keys.shape[0], np.int64)
    cdef int32_t[::1] ids = id_array
    cdef int64_t[::1] lengths = length_array
    cdef int64_t i, at = 0
    cdef uint64_t second
    with nogil:
        for i in range(keys.shape[0]):
            ids[at], second = keys[i] >> 32, keys[i] & 0xFFFFFFFFULL
            if second < TAIL:
                ids[at + 1], lengths[i] = second, 2
            else:
                memcpy(&ids[at + 1], word_at(tails, second - TAIL), length_at(tails, second - TAIL))
                lengths[i] = 1 + length_at(tails, second - TAIL) // 4
            at += lengths[i]
    return id_array[:at], length_array


def add_joined(const int32_t[::1] ids, const int64_t[::1] lengths, Words words not None):
    """Adds each run's words, with _ between them, to `words` as one word. Returns the ids of those."""
    cdef int64_t i, run, at = 0, size = 0, start
    for i in range(ids.shape[0]):
        size += 1 + length_at(words, ids[i])
    result = np.empty(lengths.shape[0], np.int32)
    cdef int32_t[::1] joined = result
    cdef uint8_t[::1] text = np.empty(size, np.uint8)
    span_array = np.empty((lengths.shape[0], 2), np.int64)
    cdef int64_t[:, ::1] spans = span_array
    with nogil:
        size = 0
        for run in range(lengths.shape[0]):
            spans[run, 0] = size
            for i in range(at, at + lengths[run]):
                memcpy(&text[size], word_at(words, ids[i]), length_at(words, ids[i]))
                size += length_at(words, ids[i]) + 1
                text[size - 1] = b"_"
            spans[run, 1], at = size - 1, at + lengths[run]
        words.reserve(words.count + lengths.shape[0])
        for run in range(lengths.shape[0]):
            start, size = spans[run, 0], spans[run, 1] - spans[run, 0]
            joined[run] = number_of(words, &text[start], size, key_of(&text[start], size))
    return result


@cython.final
cdef class PhraseIndex:
    """Runs of ids, and the id that each becomes. Of equal runs the first counts.

    An index of a million phrases does not fit the cache. So a filter, with a bit set for the first two ids
    of each phrase, picks the candidates, and their slots are fetched ahead.
    """

    cdef Words runs
    cdef const int32_t[::1] joined
    cdef int32_t[::1] longest  # for each id, the most words in a phrase that starts with it
    cdef uint8_t[::1] filter
    cdef int filter_shift
    cdef int64_t most_words

    def __init__(self, ids, lengths, joined):
        ends = np.cumsum(lengths)
        spans = np.column_stack([ends - lengths, ends])[lengths > 1]
        self.runs = Words()
        self.runs.reserve(len(spans))
        self.joined = joined[lengths > 1][self.runs.add_spans(ids.view(np.uint8), 4 * spans)]
        self.longest = np.zeros(ids.max(initial=0) + 1, np.int32)
        hash_bits = (FILTER_BITS * (len(spans) + 1)).bit_length()
        self.filter, self.filter_shift = np.zeros(1 << (hash_bits - 3), np.uint8), 64 - hash_bits
        self.most_words = lengths.max(initial=2)
        cdef const int32_t *run
        cdef int64_t number
        cdef uint64_t bit
        for number in range(self.runs.count):
            run = <const int32_t *>word_at(self.runs, number)
            self.longest[run[0]] = max(self.longest[run[0]], length_at(self.runs, number) // 4)
            bit = filter_bit(run, self.filter_shift)
            self.filter[bit // 8] |= 1 << (bit % 8)

    def join(self, const int32_t[::1] ids):
        """The ids with the phrases replaced, and how many of the given ones that settles."""
        result = np.empty(ids.shape[0], np.int32)
        cdef int32_t[::1] out = result, places = np.empty(ids.shape[0], np.int32)
        cdef int64_t size = ids.shape[0], settled = size, candidates, matches = 0, end = 0, count = 0, at, i, length
        cdef Slot *slot
        with nogil:
            # The next block may complete a phrase that starts among the last few words.
            while settled and size - settled + 1 < self.most_words and ids[settled - 1] > 0:
                settled -= 1
            candidates = self.find_candidates(&ids[0], min(settled, size - 1), &places[0])
            for i in range(candidates):
                at = places[min(i + AHEAD, candidates - 1)]
                prefetch(home_slot(self.runs, sequence_key(&ids[at], 2)))
                at = places[i]
                if at < end or not 0 < ids[at] < self.longest.shape[0]:
                    continue
                length = 2 if self.most_words == 2 else min(self.longest[ids[at]], size - at)
                while length > 1:
                    slot = find_slot(self.runs, <const uint8_t *>&ids[at], 4 * length, sequence_key(&ids[at], length))
                    if slot.length:
                        memcpy(&out[count], &ids[end], 4 * (at - end))
                        count += at - end
                        out[count], places[matches] = slot.number, count
                        count, matches, end = count + 1, matches + 1, at + length
                        break
                    length -= 1
            for i in range(matches):  # apart, so that these reads overlap
                out[places[i]] = self.joined[out[places[i]]]
            settled = max(settled, end)
            memcpy(&out[0] + count, &ids[0] + end, 4 * (settled - end))
        return result[: count + settled - end], settled

    cdef int64_t find_candidates(self, const int32_t *ids, int64_t size, int32_t *places) noexcept nogil:
        """Lists the places where a phrase may start. They are tested 64 at a time, without branch or store."""
        cdef const uint8_t *filter = &self.filter[0]
        cdef int64_t start, i, count = 0
        cdef uint64_t bit, passed
        for start in range(0, size, 64):
            passed = 0
            for i in range(min(64, size - start)):
                bit = filter_bit(ids + start + i, self.filter_shift)
                passed |= <uint64_t>(filter[bit >> 3] >> (bit & 7) & 1) << i
            while passed:
                places[count] = start + trailing_zeros(passed)
                count, passed = count + 1, passed & (passed - 1)
        return count


cdef inline uint64_t filter_bit(const int32_t *pair, int shift) noexcept nogil:
    """Fibonacci hashing: the top bits of the product with 2^64 / the golden ratio."""
    return sequence_key(pair, 2) * 0x9E3779B97F4A7C15ULL >> shift

"""The loops over tokens. A block of ids may end inside a phrase, so each says how much of it was settled.

A `Words` table serves as a set of id sequences, with their bytes as the words.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from w2v.words cimport Slot, Words, find_slot, key_of, length_at, load_eight, number_of, word_at

import numpy as np

cpdef enum Role:
    WORD
    CONNECTOR  # only inside a phrase
    BARRIER    # never in one

cdef enum:
    MOST_CONNECTORS = 6  # in a row

TAIL = 1 << 31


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
                        second = 0x80000000u + number_of(tails, <const uint8_t *>&ids[at + 1], 4 * (end - at),
                                                         sequence_key(&ids[at + 1], end - at))
                    keys[count] = <uint64_t>ids[at] << 32 | second
                    count += 1
            at += 1
    return result[:count], at


def join(const int32_t[::1] ids, const uint8_t[::1] longest, Words phrases not None, const int32_t[::1] joined):
    """From left to right, replaces the longest run that is in `phrases` by its id in `joined`.

    longest[id] is the most words in a phrase that starts so. A negative id is in no phrase.
    """
    result = np.empty(ids.shape[0], np.int32)
    cdef int32_t[::1] out = result
    cdef int64_t at = 0, count = 0, size = ids.shape[0], length, i
    cdef Slot *slot
    with nogil:
        while at < size:
            out[count] = ids[at]
            length = longest[ids[at]] if ids[at] >= 0 else 0
            if at + length > size:
                for i in range(at, size):
                    if ids[i] <= 0:
                        break
                else:
                    break  # the next block may complete it
                length = size - at
            while length > 1:
                slot = find_slot(phrases, <const uint8_t *>&ids[at], 4 * length, sequence_key(&ids[at], length))
                if slot.length:
                    out[count] = joined[slot.number]
                    break
                length -= 1
            at, count = at + max(length, 1), count + 1
    return result[:count], at


def spell(const int32_t[::1] ids, Words words not None, Words others not None, bint in_line, bint indent):
    """The text: 0 ends a line, id i is words[i], and ~i is others[i]. `indent` starts lines with a space."""
    cdef int64_t i, size = 0, length
    cdef const uint8_t *word
    with nogil:
        for i in range(ids.shape[0]):
            size += 1 + (length_at(words, ids[i]) if ids[i] >= 0 else length_at(others, ~ids[i]))
    result = np.empty(size + 16, np.uint8)
    cdef uint8_t[::1] buffer = result
    cdef uint8_t *out = &buffer[0]
    with nogil:
        for i in range(ids.shape[0]):
            if ids[i] == 0:
                out[0], in_line = b"\n", False
                out += 1
                continue
            out[0] = b" "
            out += in_line | indent
            if ids[i] > 0:
                word, length = word_at(words, ids[i]), length_at(words, ids[i])
            else:
                word, length = word_at(others, ~ids[i]), length_at(others, ~ids[i])
            memcpy(out, word, 16)  # a fixed size needs no call, and `Words` leaves room for it
            if length > 16:
                memcpy(out, word, length)
            out, in_line = out + length, True
    return result.data[: out - &buffer[0]]

"""The one tokeniser. Space and tab end a token; LF, CRLF and CR end a line."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from w2v.words cimport Words, key_of, load_eight, number_of

from collections import namedtuple

import numpy as np

from w2v.words import END_OF_LINE

cdef extern from * nogil:
    int trailing_zeros "__builtin_ctzll"(uint64_t value)

Tokens = namedtuple("Tokens", ["words", "counts", "ids"])


cdef inline bint is_separator(uint8_t byte) noexcept nogil:
    return byte == 32 or byte == 10 or byte == 9 or byte == 13


cdef inline uint64_t low_bytes(const uint8_t *text, int64_t length) noexcept nogil:
    """Bit i is set if byte i of the next 64 is a space or below, as every separator is."""
    cdef uint64_t found = 0, eight, flags
    cdef int i
    if length < 64:
        for i in range(length):
            found |= <uint64_t>(text[i] <= 32) << i
        return found
    for i in range(8):
        eight = load_eight(text + 8 * i)
        # Adding 95 carries into a byte's top bit from 33 up; the product gathers the eight top bits.
        flags = ~(((eight & 0x7F7F7F7F7F7F7F7FULL) + 0x5F5F5F5F5F5F5F5FULL) | eight) & 0x8080808080808080ULL
        found |= (flags * 0x0002040810204081ULL >> 56) << (8 * i)
    return found


cdef int64_t scan(const uint8_t *text, int64_t size, Words words, int32_t *ids) except -1 nogil:
    cdef int64_t count = 0, start = 0, base = 0, end, length
    cdef uint64_t ends, key
    cdef uint8_t byte
    while base < size:
        ends = low_bytes(text + base, size - base)
        while ends:
            end = base + trailing_zeros(ends)
            ends &= ends - 1
            byte = text[end]
            if not is_separator(byte):
                continue
            length = end - start
            if length:
                if length <= 8 and start + 8 <= size:  # key_of without its loop
                    key = load_eight(text + start) & (~0ULL >> (64 - 8 * length))
                else:
                    key = key_of(text + start, length)
                ids[count] = number_of(words, text + start, length, key)
                count += 1
            if byte == 13 or (byte == 10 and not (end and text[end - 1] == 13)):
                ids[count] = 0
                count += 1
            start = end + 1
        base += 64
    if start < size:
        ids[count] = number_of(words, text + start, size - start, key_of(text + start, size - start))
        count += 1
    return count


def tokenise(const uint8_t[::1] text, str line_end=END_OF_LINE):
    """The block's distinct words in order of appearance, their counts, and each token's number.

    Word 0 is `line_end`, which stands for every line end and for a token so spelled.
    """
    cdef Words words = Words([line_end])
    cdef int64_t i, count, size = len(text)
    id_array = np.empty(size + 1, np.int32)
    cdef int32_t[::1] ids = id_array
    with nogil:
        words.reserve(size // 40)  # typical of prose, and saves regrowing
        count = scan(&text[0], size, words, &ids[0])
    count_array = np.zeros(words.count, np.int64)
    cdef int64_t[::1] counts = count_array
    with nogil:
        for i in range(count):
            counts[ids[i]] += 1
    return Tokens(words, count_array, id_array[:count])

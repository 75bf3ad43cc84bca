"""Character n-grams, hashed exactly as fastText hashes them."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint32_t

from w2v.words cimport Words, length_at, word_at

import numpy as np

from w2v.words import END_OF_LINE


cdef inline uint8_t byte_at(const uint8_t *word, int64_t length, int64_t at) noexcept nogil:
    """Of the word between < and >."""
    return c"<" if at == 0 else c">" if at > length else word[at - 1]


cdef inline bint continues(uint8_t byte) noexcept nogil:
    return byte & 0xC0 == 0x80


cdef int64_t hash_word(const uint8_t *word, int64_t length, int min_n, int max_n, uint32_t buckets,
                       int32_t *out) noexcept nogil:
    """Returns the number of n-grams. With `out` NULL it only counts them."""
    cdef int64_t start, at, count = 0, end = length + 2
    cdef uint32_t hashed
    cdef int n
    for start in range(end):
        if continues(byte_at(word, length, start)):
            continue
        hashed, at, n = 2166136261u, start, 0
        while at < end and n < max_n:
            # FNV-1a, except that bytes are signed.
            hashed = (hashed ^ <uint32_t><int8_t>byte_at(word, length, at)) * 16777619u
            at += 1
            if at < end and continues(byte_at(word, length, at)):
                continue
            n += 1
            if n >= min_n and not (n == 1 and (start == 0 or at == end)):
                if out:
                    out[count] = hashed % buckets
                count += 1
    return count


def hash_ngrams(Words words not None, int min_n, int max_n, uint32_t buckets):
    """(starts, found): the n-grams of word i fall in the buckets found[starts[i]:starts[i + 1]]."""
    cdef int64_t[::1] starts = np.zeros(words.count + 1, np.int64)
    cdef int64_t i, line_end = words.find(END_OF_LINE)
    with nogil:
        for i in range(words.count):
            starts[i + 1] = starts[i]
            if buckets and i != line_end:
                starts[i + 1] += hash_word(word_at(words, i), length_at(words, i), min_n, max_n, buckets, NULL)
    result = np.empty(starts[words.count], np.int32)
    cdef int32_t[::1] found = result
    with nogil:
        for i in range(words.count):
            if starts[i + 1] > starts[i]:
                hash_word(word_at(words, i), length_at(words, i), min_n, max_n, buckets, &found[starts[i]])
    return np.asarray(starts), result

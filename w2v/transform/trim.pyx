"""Takes the punctuation off both ends of words."""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr

from w2v.words cimport Words, key_of, number_of

import numpy as np


cdef inline const uint8_t *line_end(const uint8_t *start, const uint8_t *last) noexcept nogil:
    return <const uint8_t *>memchr(start, 10, last + 1 - start)


def trim(const uint8_t[::1] text, const uint8_t[::1] spaced, int64_t count, Words words):
    """The number in `words` of each of the `count` lines of `text`, without the punctuation around it.

    `spaced` is the same text with a space for each punctuation mark. New words are added, and a word of mere
    punctuation stays.
    """
    result = np.empty(count, np.int64)
    cdef int64_t[::1] numbers = result
    cdef const uint8_t *start = &text[0]
    cdef const uint8_t *left = &spaced[0]
    cdef const uint8_t *end
    cdef const uint8_t *right
    cdef const uint8_t *next_start
    cdef const uint8_t *next_left
    cdef const uint8_t *first_kept
    cdef int64_t line
    with nogil:
        for line in range(count):
            end, right = line_end(start, &text[text.shape[0] - 1]), line_end(left, &spaced[spaced.shape[0] - 1])
            next_start, next_left, first_kept = end + 1, right + 1, start
            while left[0] == 32:  # a mark's first byte tells its length in UTF-8
                first_kept += 1 + (first_kept[0] >= 0xC0) + (first_kept[0] >= 0xE0) + (first_kept[0] >= 0xF0)
                left += 1
            if left < right:
                start = first_kept
                while (right - 1)[0] == 32:
                    right, end = right - 1, end - 1
                    while end[0] & 0xC0 == 0x80:  # back to the mark's first byte
                        end -= 1
            numbers[line] = number_of(words, start, end - start, key_of(start, end - start))
            start, left = next_start, next_left
    return result

"""The way from word ids back to text."""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from w2v.words cimport Words, length_at, word_at

import numpy as np


def spell(const int32_t[::1] ids, Words words not None, Words others=None, bint in_line=False, bint indent=False):
    """The text: 0 ends a line, id i is words[i], and ~i is others[i].

    `in_line` says that a word came just before these, and `indent` starts each line with a space.
    """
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

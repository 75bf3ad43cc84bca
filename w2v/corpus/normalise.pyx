"""Lower-cases UTF-8 and turns its punctuation and special spaces into spaces, by one table of code points."""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memcmp, memcpy

import string
import unicodedata

import numpy as np

cdef extern from "Python.h" nogil:
    bint is_letter "Py_UNICODE_ISALPHA"(uint32_t point)

cdef enum:
    TABLE_SIZE = 0x20000  # higher planes hold neither capitals nor punctuation
    NEXT_LINE = 0x85
    ZERO_WIDTH_SPACE = 0x200B
    CAPITAL_SIGMA = 0x3A3
    FINAL_SIGMA = 0x3C2


cdef inline int decode(const uint8_t *text, int64_t left, uint32_t *point) noexcept nogil:
    """Reads one character and returns its length, or 0 if it is not UTF-8 or is beyond the table."""
    cdef int i, length = 1 if text[0] < 0x80 else 2 + (text[0] >= 0xE0) + (text[0] >= 0xF0)
    if length > left or 0x80 <= text[0] < 0xC2 or text[0] > 0xF0:  # cut off, or not a first byte
        return 0
    point[0] = text[0] if length == 1 else text[0] & (0x7F >> length)
    for i in range(1, length):
        if text[i] & 0xC0 != 0x80:
            return 0
        point[0] = point[0] << 6 | text[i] & 0x3F
    return length if point[0] < TABLE_SIZE and length == encoded_length(point[0]) else 0


cdef inline int encoded_length(uint32_t point) noexcept nogil:
    return 1 + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)


cdef inline int encode(uint32_t point, uint8_t *out) noexcept nogil:
    cdef int i, length = encoded_length(point)
    for i in range(length - 1, 0, -1):
        out[i] = 0x80 | point & 0x3F
        point >>= 6
    out[0] = point if length == 1 else 0xFF00 >> length | point
    return length


cdef class Normaliser:
    cdef const uint32_t[::1] table

    def __init__(self, bint lowercase, bint strip_punctuation):
        table = np.arange(TABLE_SIZE, dtype=np.uint32)
        cdef uint32_t[::1] points = table
        cdef Py_UCS4 character
        category = unicodedata.category
        for character in range(<Py_UCS4>TABLE_SIZE):
            if lowercase and (character.isupper() or character.istitle()):
                points[character] = ord(str(character).lower()[0])
            elif strip_punctuation and not character.isalnum() and category(character)[0] in "PZ":
                points[character] = 32
        if strip_punctuation:
            table[list(string.punctuation.encode())] = 32
            table[[*b"\v\f", NEXT_LINE, ZERO_WIDTH_SPACE]] = 32  # white space outside category Z
            table[ord("_")] = ord("_")  # it joins phrases
        self.table = table

    def __call__(self, const uint8_t[::1] text):
        cdef int64_t size = len(text)
        result = np.empty(size * 3 // 2 + 4, np.uint8)  # a letter can grow from two bytes to three
        cdef uint8_t[::1] out = result
        with nogil:
            size = translate(&self.table[0], &text[0], size, &out[0])
        return result.data[:size]


cdef int64_t translate(const uint32_t *table, const uint8_t *text, int64_t size, uint8_t *out) noexcept nogil:
    cdef int64_t at = 0, written = 0
    cdef uint32_t point = 0, previous = 0, following = 0, mapped
    cdef int length
    while at < size:
        if text[at] < 0x80 and text[at] != b"<":
            previous = text[at]
            out[written] = table[previous]
            at, written = at + 1, written + 1
            continue
        length = decode(text + at, size - at, &point)
        if size - at >= 4 and memcmp(text + at, b"</s>", 4) == 0:  # still ends the line
            if table[point] == 32 and (previous > 32 or (size - at > 4 and text[at + 4] > 32)):
                memcpy(out + written, b"    ", 4)  # markup within a token
            else:
                memcpy(out + written, text + at, 4)
            at, written = at + 4, written + 4
        elif not length:
            out[written] = text[at]
            at, written = at + 1, written + 1
        else:
            at += length
            mapped = table[point]
            if point == CAPITAL_SIGMA and mapped != point and is_letter(previous):
                if not (at < size and decode(text + at, size - at, &following) and is_letter(following)):
                    mapped = FINAL_SIGMA
            written += encode(mapped, out + written)
        previous = point
    return written

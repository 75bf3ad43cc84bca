"""Cuts the vectors out of JSON Lines, and reads them many times faster than `json` would."""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr, memcmp, memcpy

from w2v.vectors.formats.c_locale cimport enter_c_locale, leave_c_locale, locale_t
from w2v.vectors.formats.numerals cimport is_end, read_number, skip_blanks

import numpy as np


cdef const uint8_t *find_list(const uint8_t *at, const uint8_t *end, const uint8_t *key, int64_t length) noexcept nogil:
    """What follows `"key": [` in a line, or NULL."""
    cdef const uint8_t *after
    while at and end - at > length:
        if memcmp(at, key, length) == 0:
            after = skip_blanks(at + length)
            if after[0] == b":" and skip_blanks(after + 1)[0] == b"[":
                return skip_blanks(after + 1) + 1
        at = <const uint8_t *>memchr(at + 1, b'"', end - at - 1)
    return NULL


cdef inline const uint8_t *read_list(const uint8_t *at, int64_t size, float *row) noexcept nogil:
    """Returns the place of the closing bracket; or NULL unless there are exactly `size` numbers before it."""
    cdef uint8_t closing = b"]", comma = b","
    cdef int64_t i
    for i in range(size):
        at = read_number(skip_blanks(at), row + i)
        if not at:
            return NULL
        at = skip_blanks(at)
        if at[0] != (comma if i + 1 < size else closing):
            return NULL
        at += 1
    return at - 1


def cut_lists(const uint8_t[::1] text, bytes key, int64_t size):
    """The lines with the list of the quoted `key` emptied, each followed by a comma; and a row for each list.

    None if some line has no such list of `size` numbers. The text must end in parse.PADDING.
    """
    rest_array = np.empty(text.shape[0], np.uint8)
    row_array = np.empty((text.shape[0] // (2 * size) + 1, size), np.float32)
    cdef uint8_t[::1] rest = rest_array
    cdef float[:, ::1] rows = row_array
    cdef const uint8_t *line = &text[0]
    cdef const uint8_t *stop = line + text.shape[0]
    cdef const uint8_t *wanted = key
    cdef const uint8_t *end
    cdef const uint8_t *opened
    cdef const uint8_t *closed
    cdef uint8_t *out = &rest[0]
    cdef int64_t count = 0, key_length = len(key)
    cdef locale_t locale
    with nogil:
        locale = enter_c_locale()
        while line < stop:
            if is_end(skip_blanks(line)[0]):
                line = skip_blanks(line) + 1
                continue
            end = <const uint8_t *>memchr(line, b"\n", stop - line)
            opened = find_list(line, end, wanted, key_length)
            closed = read_list(opened, size, &rows[count, 0]) if opened else NULL
            if not closed or closed > end:
                break
            memcpy(out, line, opened - line)
            out += opened - line
            memcpy(out, closed, end - closed)
            out += end - closed
            out[0] = b","
            out, line, count = out + 1, end + 1, count + 1
        leave_c_locale(locale)
    return None if line < stop else (rest_array[: out - &rest[0]].tobytes(), row_array[:count])

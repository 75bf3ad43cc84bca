"""Finds the words and values in the bytes of a vector file."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport strtod
from libc.string cimport memchr

from w2v.kernel cimport prefetch
from w2v.words cimport load_eight

import numpy as np

cdef extern from * nogil:
    int trailing_zeros "__builtin_ctzll"(uint64_t value)

PADDING = b"\n" * 9  # text must end in this: digits are read eight at a time

cdef double POWERS[23]  # as far as they are exact
POWERS[:] = [float(10**power) for power in range(23)]


def scan_binary(const uint8_t[::1] data, int64_t at, int64_t size, int64_t most):
    """The (start, end) of the word of each whole row from `at` on, and where the rest begins."""
    cdef int64_t count = 0, length = data.shape[0], start, end, guess
    result = np.empty((min(most, length // (4 * size + 1)), 2), np.int64)
    cdef int64_t[:, ::1] spans = result
    cdef const uint8_t *space
    with nogil:
        while count < spans.shape[0]:
            start = at
            while start < length and data[start] == 10:
                start += 1
            space = <const uint8_t *>memchr(&data[start], 32, length - start)
            if not space or space - &data[0] + 1 + 4 * size > length:
                break
            end = space - &data[0]
            spans[count, 0], spans[count, 1] = start, end
            count, at = count + 1, end + 1 + 4 * size
            # Each row's place depends on the last, so guess where a later one begins.
            guess = min(at + 8 * (4 * size + 10), length - 1)
            prefetch(&data[guess])
            prefetch(&data[guess] - 32)
            prefetch(&data[guess] + 32)
    return result[:count], at


def scan_entries(const uint8_t[::1] data, int64_t at, int64_t most, int64_t entry_size):
    """The same for a fastText model's words. Each is followed by `entry_size` bytes, the first a NUL."""
    cdef int64_t count = 0, length = data.shape[0]
    result = np.empty((min(most, length // entry_size), 2), np.int64)
    cdef int64_t[:, ::1] spans = result
    cdef const uint8_t *end
    while count < spans.shape[0] and at < length:
        end = <const uint8_t *>memchr(&data[at], 0, length - at)
        if not end:
            break
        spans[count, 0], spans[count, 1] = at, end - &data[0]
        count, at = count + 1, end - &data[0] + entry_size
    return result[:count], at


cdef inline bint is_blank(uint8_t byte) noexcept nogil:
    return byte == 32 or byte == 9


cdef inline bint is_end(uint8_t byte) noexcept nogil:
    return byte == 10 or byte == 13


cdef inline const uint8_t *skip_blanks(const uint8_t *at) noexcept nogil:
    while is_blank(at[0]):
        at += 1
    return at


cdef inline const uint8_t *field_end(const uint8_t *at) noexcept nogil:
    while not (is_blank(at[0]) or is_end(at[0])):
        at += 1
    return at


cdef inline const uint8_t *read_digits(const uint8_t *at, double *number) noexcept nogil:
    """Appends a run of digits to `number`, up to eight in one go, without a branch for each."""
    cdef uint64_t digits, others
    cdef int count = 8
    while count == 8:
        digits = load_eight(at) ^ 0x3030303030303030ULL
        others = ((digits + 0x7676767676767676ULL) | digits) & 0x8080808080808080ULL
        count = trailing_zeros(others) // 8 if others else 8
        digits = digits << 4 * (8 - count) << 4 * (8 - count)
        digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FFULL
        digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFFULL
        number[0] = number[0] * POWERS[count] + <int64_t>((digits * 10000 + (digits >> 32)) & 0xFFFFFFFFULL)
        at += count
    return at


cdef inline const uint8_t *read_number(const uint8_t *start, float *value) noexcept nogil:
    """Reads one field, and returns its end; or NULL if it is not a number."""
    cdef const uint8_t *at = start + (start[0] == b"-")
    cdef const uint8_t *mark = at
    cdef double number = 0, exponent = 0, power = 0
    cdef char *end
    if <uint8_t>(at[0] - 48) < 10 and at[1] == b".":  # the usual case
        number, at = at[0] - 48, at + 1
    else:
        at = read_digits(at, &number)
    if at > mark:
        if at[0] == b".":
            mark, at = at + 1, read_digits(at + 1, &number)
            power = mark - at
        if at[0] | 32 == b"e" and <uint8_t>(at[1 + (at[1] == b"-" or at[1] == b"+")] - 48) < 10:
            mark = at + 1
            at = read_digits(mark + (mark[0] == b"-" or mark[0] == b"+"), &exponent)
            power += -exponent if mark[0] == b"-" else exponent
        # Up to 15 digits this is strtod's result. Beyond, the error is a billionth of a float's precision.
        if -22 <= power <= 0 and number < 1e30 and (is_blank(at[0]) or is_end(at[0])):
            value[0] = number / POWERS[<int>-power] * (1 - 2 * (start[0] == b"-"))
            return at
    at = field_end(start)
    if at == start or start[0] < 32:  # strtod would skip to the next line
        return NULL
    value[0] = strtod(<const char *>start, &end)
    return at if <const uint8_t *>end == at else NULL


cdef inline const uint8_t *read_values(const uint8_t *at, int64_t size, float *row) noexcept nogil:
    """Reads the rest of the line, and returns its end; or NULL unless it is exactly `size` numbers."""
    cdef int64_t i
    for i in range(size):
        at = read_number(skip_blanks(at), row + i)
        if not at:
            return NULL
    at = skip_blanks(at)
    return at if is_end(at[0]) else NULL


cdef const uint8_t *end_of_spaced_word(const uint8_t *at, int64_t size) noexcept nogil:
    """Where a word with spaces ends, `size` fields before the line's end. NULL if it would end in a number,
    because then the row may as well be too long."""
    cdef const uint8_t *field = at
    cdef int64_t fields = 0
    cdef float ignored
    while not is_end(field[0]):
        field, fields = skip_blanks(field_end(field)), fields + 1
    if fields < size + 2:
        return NULL
    for _ in range(fields - size - 1):
        at = skip_blanks(field_end(at))
    if read_number(at, &ignored):
        return NULL
    return field_end(at)


def parse_text(const uint8_t[::1] text, int64_t size, bint labelled):
    """Returns the words' (start, end), the rows, the lines passed, and the offset of a bad line or -1."""
    cdef int64_t count = 0, lines = 0, bad = -1, most = text.shape[0] // (2 * size) + 1
    span_array, row_array = np.empty((most, 2), np.int64), np.empty((most, size), np.float32)
    cdef int64_t[:, ::1] spans = span_array
    cdef float[:, ::1] rows = row_array
    cdef const uint8_t *at = &text[0]
    cdef const uint8_t *stop = at + text.shape[0] - <int64_t>len(PADDING)
    cdef const uint8_t *word_end
    cdef const uint8_t *end
    with nogil:
        while at < stop:
            end = at = skip_blanks(at)
            if not is_end(at[0]):
                word_end = field_end(at) if labelled else at
                end = read_values(word_end, size, &rows[count, 0])
                if labelled and not end:
                    word_end = end_of_spaced_word(at, size)
                    end = read_values(word_end, size, &rows[count, 0]) if word_end else NULL
                if not end:
                    bad = at - &text[0]
                    break
                spans[count, 0], spans[count, 1] = at - &text[0], word_end - &text[0]
                count += 1
            at, lines = end + 1 + (end[0] == 13 and end[1] == 10), lines + 1
    return span_array[:count], row_array[:count], lines, bad

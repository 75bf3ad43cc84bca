"""Finds the words and values in lines of text whose fields are separated by blanks."""

from libc.stdint cimport int64_t, uint8_t

from w2v.vectors.formats.c_locale cimport enter_c_locale, leave_c_locale, locale_t
from w2v.vectors.formats.numerals cimport is_blank, is_end, next_line, read_number, skip_blanks

import numpy as np

PADDING = b"\n" * 9  # text must end in this: digits are read eight at a time


cdef inline const uint8_t *field_end(const uint8_t *at) noexcept nogil:
    while not (is_blank(at[0]) or is_end(at[0])):
        at += 1
    return at


cdef inline const uint8_t *read_values(const uint8_t *at, int64_t size, float *row) noexcept nogil:
    """Reads the rest of the line, and returns its end; or NULL unless it is exactly `size` numbers."""
    cdef int64_t i
    for i in range(size):
        at = read_number(skip_blanks(at), row + i)
        if not at or not (is_blank(at[0]) or is_end(at[0])):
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
    if read_number(at, &ignored) == field_end(at):
        return NULL
    return field_end(at)


cdef inline const uint8_t *end_before_tab(const uint8_t *start) noexcept nogil:
    """The end of what stands before the line's first tab, or else of its first field."""
    cdef const uint8_t *at = start
    while at[0] != 9:
        if is_end(at[0]):
            return field_end(start)
        at += 1
    if is_end(skip_blanks(at)[0]):
        return field_end(start)
    while (at - 1)[0] == 32:
        at -= 1
    return at


cdef inline const uint8_t *read_row(
    const uint8_t *line, const uint8_t **word_end, bint tab_ends_word, int64_t size, float *row
) noexcept nogil:
    """Returns the row's end, or NULL. Its word starts after the line's blanks; a blank one is left empty."""
    cdef const uint8_t *word = skip_blanks(line)
    word_end[0] = end_before_tab(word) if tab_ends_word else field_end(word)
    cdef const uint8_t *end = read_values(word_end[0], size, row)
    if end:
        return end
    word_end[0] = end_of_spaced_word(word, size)
    if word_end[0]:
        return read_values(word_end[0], size, row)
    # gensim writes a key that is empty, is a space or ends in a line feed as it is.
    word_end[0] = word
    if is_end(field_end(word)[0]) and next_line(field_end(word))[0] == 32:
        return read_values(next_line(field_end(word)), size, row)
    return read_values(word, size, row) if word > line else NULL


def parse_lines(const uint8_t[::1] text, int64_t size, bint has_words=True, bint tab_ends_word=False):
    """Returns the words' (start, end), the rows, the lines passed, and the offset of a bad line or -1."""
    cdef int64_t count = 0, lines = 0, bad = -1, most = text.shape[0] // (2 * size) + 1
    span_array, row_array = np.empty((most, 2), np.int64), np.empty((most, size), np.float32)
    cdef int64_t[:, ::1] spans = span_array
    cdef float[:, ::1] rows = row_array
    cdef const uint8_t *line = &text[0]
    cdef const uint8_t *stop = line + text.shape[0] - <int64_t>len(PADDING)
    cdef const uint8_t *word
    cdef const uint8_t *word_end
    cdef const uint8_t *end
    cdef locale_t locale
    with nogil:
        locale = enter_c_locale()
        while line < stop:
            word = word_end = end = skip_blanks(line)
            if not is_end(word[0]):
                if has_words:
                    end = read_row(line, &word_end, tab_ends_word, size, &rows[count, 0])
                else:
                    end = read_values(word, size, &rows[count, 0])
                if not end:
                    bad = word - &text[0]
                    break
                spans[count, 0], spans[count, 1] = word - &text[0], word_end - &text[0]
                count += 1
            line, lines = next_line(end), lines + 1
        leave_c_locale(locale)
    return span_array[:count], row_array[:count], lines, bad

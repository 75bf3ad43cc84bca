"""Finds the words and values in the cells of a CSV table. The text must end in parse.PADDING."""

from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memchr

from w2v.vectors.formats.c_locale cimport enter_c_locale, leave_c_locale, locale_t
from w2v.vectors.formats.numerals cimport is_end, next_line, read_number

import numpy as np

cdef enum:
    QUOTE = 34
    COMMA = 44

cdef struct Cell:
    uint8_t *start
    uint8_t *end
    uint8_t *after  # the delimiter or the line end
    bint is_quoted


cdef inline Cell find_cell(uint8_t *start, uint8_t *stop, uint8_t delimiter) noexcept nogil:
    """A quote that is not properly closed is an ordinary character."""
    cdef uint8_t *at = start
    while start[0] == QUOTE:
        at = <uint8_t *>memchr(at + 1, QUOTE, stop - at)
        if not at:
            break
        if at[1] == delimiter or is_end(at[1]):
            return Cell(start + 1, at, at + 1, True)
        if at[1] != QUOTE:
            break
        at += 1
    at = start
    while at[0] != delimiter and not is_end(at[0]):
        at += 1
    return Cell(start, at, at, False)


cdef inline Cell without_padding(Cell cell) noexcept nogil:
    while not cell.is_quoted and cell.start < cell.end and cell.start[0] == 32:
        cell.start += 1
    while not cell.is_quoted and cell.start < cell.end and (cell.end - 1)[0] == 32:
        cell.end -= 1
    return cell


cdef inline uint8_t *undouble_quotes(Cell cell) noexcept nogil:
    """In place. Returns the cell's new end."""
    cdef uint8_t *out = cell.start
    cdef uint8_t *at = cell.start
    while at < cell.end:
        out[0] = at[0]
        out, at = out + 1, at + 1 + (cell.is_quoted and at[0] == QUOTE)
    return out


cdef inline const uint8_t *skip_filler(const uint8_t *at, const uint8_t *end) noexcept nogil:
    """Past what stands around the numbers of a list, as JSON, NumPy and PostgreSQL write one."""
    while at < end and at[0] in b" ,[]{}\r\n":
        at += 1
    return at


cdef inline bint read_cell(Cell cell, int64_t count, float *values) noexcept nogil:
    """Whether the cell holds exactly `count` numbers."""
    cdef const uint8_t *at = skip_filler(cell.start, cell.end)
    cdef const uint8_t *end
    cdef int64_t i
    for i in range(count):
        end = read_number(at, values + i) if at < cell.end else NULL
        if not end:
            return False
        at = skip_filler(end, cell.end)
        if at == end and at < cell.end:
            return False
    return at == cell.end


cdef inline void replace_decimal_comma(Cell cell) noexcept nogil:
    cdef uint8_t *comma = <uint8_t *>memchr(cell.start, COMMA, cell.end - cell.start)
    if comma:
        comma[0] = b"."


def split_row(const uint8_t[::1] text, int64_t start, uint8_t delimiter):
    """The cells of the row at `start`, without their outer quotes; and where the next row starts."""
    cdef uint8_t *first = <uint8_t *>&text[0]
    cdef uint8_t *at = first + start
    cdef Cell cell
    cells = []
    while True:
        cell = find_cell(at, first + text.shape[0] - 1, delimiter)
        cells.append(cell.start[: cell.end - cell.start])
        if is_end(cell.after[0]):
            return cells, next_line(cell.after) - first
        at = cell.after + 1


def parse_cells(uint8_t[::1] text, int64_t length, uint8_t delimiter, int64_t word_column, const int64_t[::1] counts):
    """As parse.parse_lines, for the first `length` bytes, which it changes. Column c holds counts[c] values.

    Rows of empty cells are passed over. The lines passed are rows, as a spreadsheet counts them.
    """
    cdef int64_t size = np.sum(counts), columns = counts.shape[0]
    cdef int64_t count = 0, lines = 0, bad = -1, most = text.shape[0] // (2 * size) + 1, column, filled
    span_array, row_array = np.empty((most, 2), np.int64), np.empty((most, size), np.float32)
    cdef int64_t[:, ::1] spans = span_array
    cdef float[:, ::1] rows = row_array
    cdef uint8_t *line = &text[0]
    cdef uint8_t *stop = line + length
    cdef uint8_t *at
    cdef Cell cell, word
    cdef bint is_good
    cdef locale_t locale
    with nogil:
        locale = enter_c_locale()
        while line < stop:
            at = line
            while at[0] == delimiter or at[0] == 32:
                at += 1
            if not is_end(at[0]):
                at, word, column, filled, is_good = line, Cell(line, line, line, False), 0, 0, True
                while is_good:
                    cell = find_cell(at, stop, delimiter)
                    if column == word_column:
                        word = cell
                    elif column >= columns:
                        is_good = cell.start == cell.end
                    elif counts[column]:
                        if counts[column] == 1:
                            replace_decimal_comma(cell)
                        is_good = read_cell(cell, counts[column], &rows[count, filled])
                        filled += counts[column]
                    at, column = cell.after, column + 1
                    if is_end(at[0]):
                        break
                    at += 1
                if not is_good or filled < size or column <= word_column:
                    bad = line - &text[0]
                    break
                word = without_padding(word)
                spans[count, 0], spans[count, 1] = word.start - &text[0], undouble_quotes(word) - &text[0]
                count += 1
            line, lines = <uint8_t *>next_line(at), lines + 1
        leave_c_locale(locale)
    return span_array[:count], row_array[:count], lines, bad

"""Turns rows of vectors into the bytes of a file."""

from libc.math cimport fabs, rint, signbit
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdio cimport snprintf
from libc.string cimport memcpy

from w2v.vectors.formats.c_locale cimport enter_c_locale, leave_c_locale, locale_t

import numpy as np

cdef enum:
    LONGEST_VALUE = 18  # "-0.000000123456789"
    LONGEST_FIXED = 47  # the largest float, with a sign and six decimals
    SLACK = 32          # digits are copied in fixed amounts, past their end

cdef double POWERS[17]
POWERS[:] = [10.0**power for power in range(17)]


cdef inline double nearest(double value) noexcept nogil:
    return <int64_t>(value + 0.5)


cdef inline uint64_t eight_digits(uint32_t number) noexcept nogil:
    """One digit a byte, the first in the lowest: the halves, quarters and eighths are split side by side."""
    cdef uint64_t lanes = number // 10000 | <uint64_t>(number % 10000) << 32
    cdef uint64_t high = lanes * 10486 >> 20 & 0x0000007F0000007FULL  # / 100
    lanes = high | (lanes - 100 * high) << 16
    high = lanes * 103 >> 10 & 0x000F000F000F000FULL  # / 10
    return high | (lanes - 10 * high) << 8


cdef extern from * nogil:
    int leading_zeros "__builtin_clzll"(uint64_t value)


cdef inline char *write_exact(float value, char *out) noexcept nogil:
    """Writes the fewest digits, at most nine, that read back as the same float."""
    cdef double magnitude = fabs(value)
    if not 1e-7 <= magnitude < 1e7:
        return out + snprintf(out, SLACK, "%.9g", value)
    cdef uint32_t bits
    cdef float below
    memcpy(&bits, &value, 4)
    cdef int exponent = ((<int>(bits >> 23 & 255) - 127) * 1233) >> 12  # times log10(2): floor(log10), or one less
    exponent += magnitude * POWERS[8 - exponent] >= 1e9
    bits -= 1
    memcpy(&below, &bits, 4)
    cdef double scaled = magnitude * POWERS[8 - exponent], best = nearest(scaled), rounded
    cdef double tolerance = 0.499999 * (magnitude - fabs(below)) * POWERS[8 - exponent]
    cdef int dropped
    for dropped in range(1, 4):
        rounded = nearest(scaled / POWERS[dropped]) * POWERS[dropped]
        best = rounded if fabs(rounded - scaled) < tolerance else best
    if best >= 1e9:
        best, exponent = 1e8, exponent + 1

    cdef char digits[SLACK]
    cdef uint64_t rest = eight_digits(<uint32_t>best % 100000000u)
    cdef int length = 9 - leading_zeros(rest) // 8 if rest else 1
    rest |= 0x3030303030303030ULL
    digits[0] = 48 + <uint32_t>best // 100000000u
    memcpy(digits + 1, &rest, 8)
    out[0] = b"-"
    out += value < 0
    if exponent < 0:
        memcpy(out, b"0.0000000", 9)
        out[1 - exponent] = digits[0]
        memcpy(out + 2 - exponent, &rest, 8)
        return out + 1 - exponent + length
    memcpy(out, digits, 9)
    out[exponent + 1] = b"."
    memcpy(out + exponent + 2, digits + exponent + 1, 8)
    return out + (length + 1 if length > exponent + 1 else exponent + 1)


cdef inline char *write_six_decimals(float value, char *out) noexcept nogil:
    """As printf's %f."""
    if not fabs(value) < 100:
        return out + snprintf(out, LONGEST_FIXED + 1, "%f", value)
    cdef uint32_t millionths = <uint32_t>rint(fabs(value) * 1e6)  # the product is exact
    cdef uint64_t digits = eight_digits(millionths) | 0x3030303030303030ULL
    out[0] = b"-"
    out += signbit(value) != 0
    out[0] = <char>digits
    out += millionths >= 10000000u
    digits = (digits >> 8 & 0xFF) | 46 << 8 | (digits >> 16 << 16)  # the units, a point, six decimals
    memcpy(out, &digits, 8)
    return out + 8


cdef inline char *write_bytes(const char *text, int64_t length, char *out) noexcept nogil:
    cdef int64_t i
    for i in range(length):
        out[i] = text[i]
    return out + length


def encode_rows(
    const unsigned char[::1] words,
    const float[:, ::1] rows,
    str notation,
    *,
    bytes after_word=b" ",
    bytes separator=b" ",
    bytes end=b"\n",
):
    """For each row: the next line of `words` and `after_word`, unless `words` is None; the values; and `end`.

    The notation is "binary", "text" (which reads back exactly) or "six decimals". `separator` is one byte.
    """
    cdef int64_t i, j, at = 0, count = rows.shape[0], size = rows.shape[1]
    cdef bint is_binary = notation == "binary", is_fixed = notation == "six decimals", has_words = words is not None
    cdef const char *opening = after_word
    cdef const char *closing = end
    cdef int64_t opening_length = len(after_word), closing_length = len(end)
    cdef char between = separator[0]
    longest = 4 if is_binary else LONGEST_FIXED + 1 if is_fixed else LONGEST_VALUE + 1
    longest_row = opening_length + size * longest + closing_length
    result = np.empty((len(words) if has_words else 0) + count * longest_row + SLACK, np.uint8)
    cdef unsigned char[::1] buffer = result
    cdef char *out = <char *>&buffer[0]
    cdef locale_t locale
    with nogil:
        locale = enter_c_locale()
        for i in range(count):
            if has_words:
                while at < words.shape[0] and words[at] != 10:
                    out[0] = words[at]
                    out, at = out + 1, at + 1
                out, at = write_bytes(opening, opening_length, out), at + 1
            if is_binary:
                memcpy(out, &rows[i, 0], 4 * size)
                out += 4 * size
            else:
                for j in range(size):
                    out = write_six_decimals(rows[i, j], out) if is_fixed else write_exact(rows[i, j], out)
                    out[0] = between
                    out += 1
                out -= 1
            out = write_bytes(closing, closing_length, out)
        leave_c_locale(locale)
    return result.data[: out - <char *>&buffer[0]]

# Reads decimal numbers from text that ends in parse.PADDING.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport strtod

from w2v.words cimport load_eight

cdef extern from * nogil:
    """
    static const double w2v_powers[23] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                          1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    """
    const double *POWERS "w2v_powers"  # of ten, as far as they are exact
    int trailing_zeros "__builtin_ctzll"(uint64_t value)


cdef inline bint is_blank(uint8_t byte) noexcept nogil:
    return byte == 32 or byte == 9


cdef inline bint is_end(uint8_t byte) noexcept nogil:
    return byte == 10 or byte == 13


cdef inline const uint8_t *next_line(const uint8_t *end) noexcept nogil:
    return end + 1 + (end[0] == 13 and end[1] == 10)


cdef inline const uint8_t *skip_blanks(const uint8_t *at) noexcept nogil:
    while is_blank(at[0]):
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
    """Returns the end of the number at `start`, or NULL if there is none. It needs the C locale."""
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
        if -22 <= power <= 0 and number < 1e30:
            value[0] = number / POWERS[<int>-power] * (1 - 2 * (start[0] == b"-"))
            return at
    if start[0] <= 32:  # strtod would skip to the next field
        return NULL
    value[0] = strtod(<const char *>start, &end)
    return <const uint8_t *>end if <const uint8_t *>end > start else NULL

"""Finds the words in the bytes of a binary vector file."""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.string cimport memchr, memcpy

from w2v.kernel cimport prefetch

import numpy as np

cdef enum:
    LINE_FEED = 10
    SPACE = 32
    AHEAD = 8  # rows between fetching one and using it
    LONGEST_KEY = 1024  # bytes of a key after its first space
    SAMPLED_VALUES = 16  # so a misread row passes for a plausible one once in 4^16 times
    # Trained values lie well within 2^-40 to 2^24. Of bytes that are no float, one in four does.
    LEAST_EXPONENT = 127 - 40
    EXPONENTS = 64


cdef inline int64_t count_odd_values(const uint8_t *values, int64_t count) noexcept nogil:
    cdef uint32_t bits
    cdef int64_t i, odd = 0
    for i in range(count):
        memcpy(&bits, values + 4 * i, 4)
        odd += (bits << 1 != 0) & ((bits >> 23 & 255) - <uint32_t>LEAST_EXPONENT >= <uint32_t>EXPONENTS)
    return odd


cdef inline const uint8_t *end_of_text(const uint8_t *at, const uint8_t *stop) noexcept nogil:
    """The first space, control or byte out of place in UTF-8."""
    cdef int expected = 0
    while at < stop and at[0] > SPACE and (at[0] & 0xC0 == 0x80) == (expected > 0):
        expected = expected - 1 if expected else (at[0] >= 0xC0) + (at[0] >= 0xE0) + (at[0] >= 0xF0)
        at += 1
    return at


cdef inline bint starts_a_row(const uint8_t *at, const uint8_t *stop) noexcept nogil:
    """Or ends the file."""
    at += at < stop and at[0] == LINE_FEED
    if at == stop:
        return True
    at = end_of_text(at, stop)
    return at < stop and at[0] == SPACE


cdef const uint8_t *end_of_key(const uint8_t *space, const uint8_t *stop, int64_t size, bint has_line_feeds) noexcept nogil:
    """gensim writes keys with spaces, though a space ends the word. So where text and another space follow
    the first, take the reading that gives the likeliest values and leads to the next row."""
    cdef const uint8_t *best = space
    cdef const uint8_t *last = min(space + LONGEST_KEY, stop - 4 * size - 1)
    cdef int64_t odd, doubts
    cdef int64_t fewest = count_odd_values(space + 1, size) + (not starts_a_row(space + 1 + 4 * size, stop))
    while fewest and space < last:
        space = end_of_text(space + 1, last)
        if space[0] != SPACE:
            break
        if has_line_feeds and space + 1 + 4 * size < stop and space[1 + 4 * size] != LINE_FEED:
            continue
        odd = count_odd_values(space + 1, size)
        doubts = odd + (not starts_a_row(space + 1 + 4 * size, stop))
        if doubts < fewest and odd <= size // 8:
            best, fewest = space, doubts
    return best


def scan_binary(const uint8_t[::1] data, int64_t at, int64_t size, int64_t most, bint is_whole):
    """The (start, end) of the word of each whole row from `at` on, and where the rest begins.

    A word of only spaces is left empty. Unless the data `is_whole`, it stops where it cannot look ahead.
    """
    cdef int64_t count = 0, length = data.shape[0], start, end, after, guess
    cdef int64_t margin = 0 if is_whole else 2 * LONGEST_KEY
    result = np.empty((min(most, length // (4 * size + 1)), 2), np.int64)
    cdef int64_t[:, ::1] spans = result
    cdef const uint8_t *space
    with nogil:
        while count < spans.shape[0]:
            start = at
            while start < length and data[start] == LINE_FEED:
                start += 1
            space = <const uint8_t *>memchr(&data[start], SPACE, length - start)
            if not space:
                break
            after = space - &data[0] + 1 + 4 * size
            if after + margin > length:
                break
            if size < SAMPLED_VALUES or count_odd_values(space + 1, SAMPLED_VALUES):
                space = end_of_key(space, &data[0] + length, size, start > at)
            end = space - &data[0]
            spans[count, 0], spans[count, 1] = start, end
            while start < end and data[start] == SPACE:
                start += 1
            if start == end:
                spans[count, 0] = end
            count, at = count + 1, end + 1 + 4 * size
            # Each row's place depends on the last, so guess where a later one begins, with words of 8 bytes.
            guess = min(at + AHEAD * (4 * size + 10), length - 1)
            prefetch(&data[guess] - 32)
            prefetch(&data[guess] + 32)
            prefetch(&data[guess] + 96)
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


def pack_words(const uint8_t[::1] text, const int64_t[:, ::1] spans):
    """Each text[start:end] side by side; their new spans; and whether each holds a line feed."""
    cdef int64_t i, at = 0, length = 0, count = spans.shape[0]
    for i in range(count):
        length += spans[i, 1] - spans[i, 0]
    results = np.empty(length, np.uint8), np.empty((count, 2), np.int64), np.zeros(count, np.bool_)
    cdef uint8_t[::1] packed = results[0], has_line_feed = results[2].view(np.uint8)
    cdef int64_t[:, ::1] new_spans = results[1]
    cdef int64_t source
    with nogil:
        for i in range(count):
            prefetch(&text[spans[min(i + AHEAD, count - 1), 0]])
            new_spans[i, 0] = at
            for source in range(spans[i, 0], spans[i, 1]):
                packed[at] = text[source]
                has_line_feed[i] |= packed[at] == LINE_FEED
                at += 1
            new_spans[i, 1] = at
    return results

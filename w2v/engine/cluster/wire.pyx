"""Rows and their changes travel as bfloat16, the upper half of a float32.

That halves the traffic. An owner keeps its rows in float32 and adds only changes to them, so the rounding of
a copy never builds up.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t

from w2v.kernel cimport Kernel, active, fetch_to_read, prefetch

import numpy as np

from w2v.engine.matrices import zero_rows

cdef enum:
    AHEAD = 4  # rows between fetching one and using it


cdef union Bits:
    float value
    uint32_t bits


cdef inline uint16_t narrowed(float value) noexcept nogil:
    cdef Bits number
    number.value = value
    return <int32_t>(number.bits + 0x8000U) >> 16  # to the nearest


cdef inline float widened(uint16_t half) noexcept nogil:
    cdef Bits number
    number.bits = <uint32_t>half << 16
    return number.value


def pack(const float[:, ::1] rows, const int32_t[::1] places, uint16_t[:, ::1] packed):
    """packed = rows[places]."""
    cdef int64_t i, d, count = places.shape[0], size = packed.shape[1]
    cdef const float *row
    cdef uint16_t *out
    with nogil:
        for i in range(count):
            fetch_to_read(&rows[places[min(i + AHEAD, count - 1)], 0], rows.shape[1])
            row, out = &rows[places[i], 0], &packed[i, 0]
            for d in range(size):
                out[d] = narrowed(row[d])


def unpack(float[:, ::1] rows, const int32_t[::1] places, const uint16_t[:, ::1] packed):
    """rows[places] = packed."""
    cdef int64_t i, d, size = packed.shape[1]
    cdef const uint16_t *values
    cdef float *row
    with nogil:
        for i in range(places.shape[0]):
            row, values = &rows[places[i], 0], &packed[i, 0]
            for d in range(size):
                row[d] = widened(values[d])


def approach(float[:, ::1] rows, const int32_t[::1] places, uint16_t[:, ::1] packed, const float[::1] shares):
    """Moves rows[places] those shares of the way to `packed`, which then holds their new values."""
    cdef int64_t i, d, size = packed.shape[1]
    cdef uint16_t *values
    cdef float *row
    cdef float share
    with nogil:
        for i in range(places.shape[0]):
            row, values, share = &rows[places[i], 0], &packed[i, 0], shares[i]
            for d in range(size):
                values[d] = narrowed(row[d] + share * (widened(values[d]) - row[d]))
                row[d] = widened(values[d])


def subtract_from(const float[:, ::1] rows, const int32_t[::1] places, uint16_t[:, ::1] packed,
                  uint8_t[::1] has_changed):
    """packed = rows[places] - packed, which turns the rows' first values into their changes."""
    cdef int64_t i, d, size = packed.shape[1]
    cdef const float *row
    cdef uint16_t *values
    cdef uint16_t any_bits
    with nogil:
        for i in range(places.shape[0]):
            row, values, any_bits = &rows[places[i], 0], &packed[i, 0], 0
            for d in range(size):
                values[d] = narrowed(row[d] - widened(values[d]))
                any_bits |= values[d]
            has_changed[i] = any_bits != 0


def add_changes(const uint16_t[:, ::1] changes, const int32_t[::1] places, uint16_t[:, ::1] packed):
    """packed += changes[places], where the place is not negative."""
    cdef int64_t i, d, size = packed.shape[1]
    cdef const uint16_t *change
    cdef uint16_t *values
    with nogil:
        for i in range(places.shape[0]):
            if places[i] >= 0:
                change, values = &changes[places[i], 0], &packed[i, 0]
                for d in range(size):
                    values[d] = narrowed(widened(values[d]) + widened(change[d]))


def merge(float[:, ::1] rows, const float[::1] corrections, float alpha, const uint16_t[:, ::1] changes,
          int ranks, const int32_t[::1] places, const int64_t[::1] order):
    """Merges changes[order[i]] into rows[places[i]], by the engine's one rule. `places` must be sorted, and
    hold a row at most once for each of the `ranks`. A change of nothing does not count as a version."""
    cdef const Kernel *kernel = active()
    cdef int64_t i, d, later, total = places.shape[0], size = changes.shape[1], width = rows.shape[1]
    cdef float[:, ::1] scratch = zero_rows(ranks, width)
    cdef float[:, ::1] no_change = zero_rows(1, width)
    cdef int64_t[::1] addresses = np.empty(ranks + 1, np.int64)
    cdef float **versions = <float **>&addresses[0]
    cdef const uint16_t *change
    cdef float *version
    cdef float *row
    cdef uint16_t any_bits
    cdef int count = 0
    for i in range(ranks):
        versions[i] = &scratch[i, 0]
    with nogil:
        for i in range(total):
            later = min(i + 2 * AHEAD, total - 1)
            fetch_to_read(&rows[places[later], 0], width)
            prefetch(&changes[order[later], 0])
            change, version, any_bits = &changes[order[i], 0], versions[count], 0
            for d in range(size):
                version[d] = widened(change[d])
                any_bits |= change[d]
            count += any_bits != 0
            if count == 0 or (i + 1 < total and places[i + 1] == places[i]):
                continue
            row, version = &rows[places[i], 0], versions[0]
            if count > 1:
                # The rule lets two copies overshoot to the edge of stability, and a round's delay would push
                # them over it. One more version, which has not changed, damps them as a third copy would.
                versions[count] = &no_change[0, 0]
                kernel.merge(version, &no_change[0, 0], versions, count + 1, width,
                             min(corrections[places[i]] * alpha, 1))
                versions[count] = &scratch[0, 0] + count * width
            for d in range(size):
                row[d] += version[d]
            count = 0

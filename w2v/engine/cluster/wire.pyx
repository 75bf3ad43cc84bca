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


def merge(float[:, ::1] rows, const int32_t[::1] places, const uint16_t[:, ::1] changes, const int64_t[::1] order,
          float gain):
    """Merges changes[order[i]] into rows[places[i]]: see merging.py. `places` must be sorted."""
    cdef const Kernel *kernel = active()
    cdef int64_t i, d, later, total = places.shape[0], size = changes.shape[1], width = rows.shape[1]
    cdef int count = 0, most = 1
    for i in range(total):
        count = count + 1 if i and places[i] == places[i - 1] else 1
        most = max(most, count)
    cdef float[:, ::1] scratch = zero_rows(most, width)
    cdef float[:, ::1] no_change = zero_rows(1, width)
    cdef int64_t[::1] addresses = np.empty(most, np.int64)
    cdef float **versions = <float **>&addresses[0]
    cdef const uint16_t *change
    cdef float *version
    count = 0
    for i in range(most):
        versions[i] = &scratch[i, 0]
    with nogil:
        for i in range(total):
            later = min(i + 2 * AHEAD, total - 1)
            fetch_to_read(&rows[places[later], 0], width)
            prefetch(&changes[order[later], 0])
            change, version = &changes[order[i], 0], versions[count]
            for d in range(size):
                version[d] = widened(change[d])
            count += 1
            if i + 1 < total and places[i + 1] == places[i]:
                continue
            if count > 1:
                kernel.merge(versions[0], &no_change[0, 0], versions, count, width, 0, gain)
            kernel.combine(&rows[places[i], 0], 1, versions[0], 1, width)
            count = 0

"""Sums over topics, in LANES independent parts, which any compiler turns into vector instructions.

Topic k belongs to lane k % LANES. Rows are padded with zeros to a `width` that is a multiple of LANES.
"""

cdef enum:
    LANES = 8


cdef inline float sum_of_lanes(const float *lanes) noexcept nogil:
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))

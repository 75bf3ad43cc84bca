cimport cython
from libc.stdint cimport int32_t, int64_t

from w2v.kernel cimport Gap, Kernel


@cython.final
cdef class Replica:
    cdef const Kernel *kernel
    cdef float[:, ::1] shared, local, base
    cdef const float[::1] give, take
    cdef const int64_t[::1] periods
    cdef int32_t[::1] places, numbers  # a shared row's place in `local` or -1, and the reverse
    cdef int64_t private, claimed, copied
    cdef bint isolated
    cdef Gap gap

    cdef void merge(self, int64_t chunks_done) noexcept nogil
    cdef void merge_row(self, int64_t place) noexcept nogil
    cdef void start_round(self) noexcept nogil
    cdef void copy_claimed(self) noexcept nogil
    cdef void end_round(self) noexcept nogil
    cdef void publish(self, int part, int parts) noexcept nogil


cdef inline float *row(Replica rows, int64_t number) noexcept nogil:
    cdef float *local = &rows.local[0, 0]
    cdef float *shared = &rows.shared[0, 0]
    if rows.isolated:
        return local + rows.places[number] * rows.shared.shape[1]
    # Choosing between two bases compiles to a conditional move. A branch here could not be predicted.
    return (local if number < rows.private else shared) + number * rows.shared.shape[1]


cdef inline void claim(Replica rows, int32_t number) noexcept nogil:
    """An isolated worker claims each row, and calls `copy_claimed`, before it uses them."""
    cdef bint is_new = rows.places[number] < 0
    rows.numbers[rows.claimed] = number
    rows.places[number] += is_new * (rows.claimed + 1)
    rows.claimed += is_new

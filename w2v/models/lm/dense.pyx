"""The loops between a network's matrix products, without the GIL. Row numbers are not checked."""

from libc.math cimport sqrtf
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memset

from w2v.kernel cimport Kernel, active

import numpy as np

cdef float MEMORY = 0.99  # of RMSprop: a row's mean square covers about its last 100 updates
cdef float TINY = 1e-24   # keeps a gradient of zeros from being divided by zero


def add_rows(float[:, ::1] sums, const int64_t[::1] places, const float[:, ::1] rows,
             const int64_t[::1] numbers, const float[::1] scales=None):
    """sums[places[i]] += scales[i] * rows[numbers[i]], for each i."""
    cdef const Kernel *kernel = active()
    cdef bint is_scaled = scales is not None
    cdef int64_t i
    with nogil:
        for i in range(places.shape[0]):
            kernel.combine(&sums[places[i], 0], 1, &rows[numbers[i], 0], scales[i] if is_scaled else 1,
                           rows.shape[1])


def pair_scores(const float[:, ::1] hidden, const int64_t[::1] places, const float[:, ::1] rows,
                const int64_t[::1] numbers):
    """hidden[places[i]] . rows[numbers[i]], for each i."""
    cdef const Kernel *kernel = active()
    result = np.empty(places.shape[0], np.float32)
    cdef float[::1] scores = result
    cdef int64_t i
    with nogil:
        for i in range(places.shape[0]):
            scores[i] = kernel.dot(&hidden[places[i], 0], &rows[numbers[i], 0], rows.shape[1])
    return result


def dropped(values, float share, uint32_t seed):
    """Dropout of a matrix. The same seed drops the same places, as the way back needs."""
    if not share:
        return values
    cdef const Kernel *kernel = active()
    result = np.empty_like(values)
    cdef const float[:, ::1] source = values
    cdef float[:, ::1] kept = result
    with nogil:
        kernel.drop(&kept[0, 0], &source[0, 0], source.shape[0] * source.shape[1], share, seed)
    return result


def logistic_loss(float[:, ::1] scores, const float[::1] labels):
    """Returns the total loss, and replaces the scores by its gradient. Each column has the label 1 or -1."""
    cdef const Kernel *kernel = active()
    cdef double loss = 0
    cdef int64_t row
    with nogil:
        for row in range(scores.shape[0]):
            loss += kernel.logistic_steps(&scores[row, 0], &labels[0], scores.shape[1], -1)
    return loss


def hinge_loss(float[:, ::1] scores):
    """Likewise. The first column should lead each of the others by 1, and a row's loss is their mean."""
    cdef const Kernel *kernel = active()
    cdef double loss = 0, share = 1.0 / (scores.shape[1] - 1)
    cdef int64_t row
    with nogil:
        for row in range(scores.shape[0]):
            loss += kernel.hinge_steps(&scores[row, 0], scores.shape[1], -share)
    return loss * share


cdef class RowGradient:
    """The gradient of a large matrix, of which a batch touches few rows: `values` for the rows `numbers`."""

    cdef int64_t[::1] places, claimed  # 1 + a row's place in `sums`, or 0; and the reverse
    cdef object sums
    cdef int64_t count

    def __init__(self, int64_t rows, int size):
        self.places, self.claimed = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
        self.sums = np.empty((rows, size), np.float32)  # memory that stays untouched costs nothing

    @property
    def numbers(self):
        return np.asarray(self.claimed)[: self.count]

    @property
    def values(self):
        return self.sums[: self.count]

    def add(self, const int64_t[::1] numbers, const float[:, ::1] rows, const int64_t[::1] sources=None,
            const float[::1] scales=None):
        """Row numbers[i] gains scales[i] * rows[sources[i]]; by default, rows[i]."""
        result = np.empty(numbers.shape[0], np.int64)
        cdef int64_t[::1] places = result
        cdef float[:, ::1] sums = self.sums
        cdef int64_t i
        with nogil:
            for i in range(numbers.shape[0]):
                if not self.places[numbers[i]]:
                    memset(&sums[self.count, 0], 0, sums.shape[1] * sizeof(float))
                    self.claimed[self.count] = numbers[i]
                    self.count += 1
                    self.places[numbers[i]] = self.count
                places[i] = self.places[numbers[i]] - 1
        add_rows(sums, places, rows, np.arange(len(result)) if sources is None else sources, scales)

    def clear(self):
        cdef int64_t place
        for place in range(self.count):
            self.places[self.claimed[place]] = 0
        self.count = 0


def descend(float[:, ::1] rows, float[:, ::1] squares, const int64_t[::1] numbers,
            const float[:, ::1] gradient, float scale, float alpha, float decay):
    """One step of RMSprop along scale * gradient[i] for each rows[numbers[i]], which also shrinks by `decay`.

    A whole row shares one mean square. squares[row] holds its fading sum, and the sum of the weights in that.
    """
    cdef const Kernel *kernel = active()
    cdef int size = rows.shape[1]
    cdef int64_t i, row
    cdef float total, weight
    with nogil:
        for i in range(numbers.shape[0]):
            row = numbers[i]
            total = kernel.dot(&gradient[i, 0], &gradient[i, 0], size) * scale * scale / size
            total, weight = MEMORY * squares[row, 0] + total + TINY, MEMORY * squares[row, 1] + 1
            squares[row, 0], squares[row, 1] = total, weight
            kernel.combine(&rows[row, 0], 1 - decay, &gradient[i, 0], -alpha * scale * sqrtf(weight / total), size)

"""One worker's view of a shared matrix. See sharing.py for the reasons."""

cimport cython

from w2v.kernel cimport active

from w2v.training.memory import zero_rows


@cython.final
cdef class Rows:
    def __init__(self, matrix, plan):
        self.kernel = active()
        self.shared, self.periods, self.give, self.take = matrix, plan.periods, plan.give, plan.take
        private = matrix[: len(plan.periods)]
        local, base = zero_rows(*private.shape), zero_rows(*private.shape)
        local[:] = base[:] = private
        self.local, self.base = local, base

    cdef void merge(self, int64_t chunks_done) noexcept nogil:
        """Merges the private rows whose period divides `chunks_done`, which for 0 is all of them."""
        cdef int64_t i
        for i in range(self.local.shape[0]):
            if chunks_done & (self.periods[i] - 1):
                break
            self.kernel.merge(&self.shared[i, 0], &self.local[i, 0], &self.base[i, 0], self.shared.shape[1],
                              self.give[i], self.take[i])

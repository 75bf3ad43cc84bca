from libc.stdint cimport int64_t, uint64_t

from w2v.engine.memory cimport Arena


cdef class Worker:
    cdef Arena arena
    cdef readonly list replicas
    cdef void **addresses  # of the replicas, because a list cannot be read without the GIL
    cdef int replica_count
    cdef int64_t chunks_done
    cdef float alpha
    cdef readonly int64_t tokens, predictions
    cdef readonly double loss, peak_loss
    cdef int64_t watched_predictions
    cdef double watched_loss

    cdef int run_chunk(self, int64_t chunk, float alpha, uint64_t seed) except -1 nogil
    cdef int locate_rows(self, int64_t chunk, uint64_t random) except -1 nogil
    cdef int train(self, int64_t chunk, float alpha, uint64_t random) except -1 nogil

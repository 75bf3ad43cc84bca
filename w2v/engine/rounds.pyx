"""Runs isolated workers in rounds, so that the result does not depend on how threads are scheduled.

In a round, each worker trains on its chunks while the shared matrices stand still. Then each row receives
the workers' changes in their order. Which thread does either is of no consequence.
"""

from cpython.ref cimport PyObject
from libc.stdint cimport int64_t, uint64_t, uintptr_t

from w2v.engine.replica cimport Replica
from w2v.models.word2vec.worker cimport Worker

import numpy as np

cdef extern from "sched.h" nogil:
    int sched_yield()
    const int IN_ORDER "__ATOMIC_SEQ_CST"
    int64_t atomic_add "__atomic_add_fetch"(int64_t *counter, int64_t amount, int order)
    int64_t atomic_read "__atomic_load_n"(int64_t *counter, int order)

cdef int64_t RELEASED = 1LL << 50  # more arrivals than any barrier waits for


cdef class Rounds:
    """Each of `threads` threads must call `run` once."""

    cdef list keep_alive
    cdef const uintptr_t[::1] workers
    cdef const uintptr_t[:, ::1] views
    cdef const int64_t[::1] chunks
    cdef const float[::1] alphas
    cdef uint64_t seed
    cdef int threads, share
    cdef int64_t arrivals

    def __init__(self, list workers, int share, int threads, chunks, alphas, uint64_t seed):
        """`share` is each worker's number of chunks in a round."""
        self.keep_alive, self.share, self.threads = list(workers), share, threads
        self.chunks, self.alphas, self.seed = chunks, alphas, seed
        # Addresses, because a list cannot be read without the GIL.
        self.workers = np.array([<uintptr_t><PyObject *><Worker?>worker for worker in workers], np.uintp)
        self.views = np.array([[<uintptr_t><PyObject *>rows for rows in w.views] for w in workers], np.uintp)

    def run(self, int thread):
        try:
            with nogil:
                self.run_rounds(thread)
        except BaseException:
            self.release()
            raise

    def release(self):
        """After a failure, lets the remaining threads end without working or waiting."""
        atomic_add(&self.arrivals, RELEASED, IN_ORDER)

    cdef int run_rounds(self, int thread) except -1 nogil:
        cdef int64_t start = 0, expected = 0, worker, view, count = self.workers.shape[0]
        while start < self.chunks.shape[0]:
            worker = thread
            while worker < count:
                self.work(worker, start + worker * self.share)
                worker += self.threads
            self.wait(&expected)
            for view in range(self.views.shape[1]):
                for worker in range(count):
                    (<Replica><PyObject *>self.views[worker, view]).publish(thread, self.threads)
            self.wait(&expected)
            start += count * self.share
        return 0

    cdef int work(self, int64_t worker, int64_t start) except -1 nogil:
        cdef int64_t i
        for i in range(self.views.shape[1]):
            (<Replica><PyObject *>self.views[worker, i]).start_round()
        for i in range(start, min(start + self.share, self.chunks.shape[0])):
            if atomic_read(&self.arrivals, IN_ORDER) >= RELEASED:
                break
            (<Worker><PyObject *>self.workers[worker]).run_chunk(self.chunks[i], self.alphas[i], self.seed)
        for i in range(self.views.shape[1]):
            (<Replica><PyObject *>self.views[worker, i]).end_round()
        return 0

    cdef void wait(self, int64_t *expected) noexcept nogil:
        """A barrier. A round can be too short to pay for sleeping."""
        expected[0] += self.threads
        atomic_add(&self.arrivals, 1, IN_ORDER)
        while atomic_read(&self.arrivals, IN_ORDER) < expected[0]:
            sched_yield()

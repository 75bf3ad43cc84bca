"""Runs isolated workers in rounds, so that the result does not depend on how threads are scheduled.

In a round, each worker trains its own copies of rows while the shared matrices stand still. Then the copies of
each row are merged, in a fixed order. Which thread does either is of no consequence.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from w2v.engine.barrier cimport Barrier, Tickets
from w2v.engine.memory cimport Arena
from w2v.engine.replica cimport IsolatedReplica
from w2v.engine.worker cimport Worker
from w2v.kernel cimport damping, fetch_to_read

cdef enum:
    AHEAD = 4  # rows between fetching one and using it


cdef struct Copy:
    float *row
    Copy *next  # another worker's copy of the same row
    int32_t number


cdef struct Claims:  # one worker's copies from one matrix, sorted by the thread that merges them
    void *replica
    Copy *copies
    int64_t *ends  # of each thread's


cdef inline uint32_t thread_of(uint32_t number, uint32_t threads) noexcept nogil:
    """Eight neighbouring rows go together, since their entries in `latest` share a cache line."""
    return <uint64_t><uint32_t>((number >> 3) * 0x9E3779B9U) * threads >> 32


@cython.final
cdef class Rounds:
    cdef list workers
    cdef Arena arena
    cdef void **addresses  # of the workers, because a list cannot be read without the GIL
    cdef Claims *claims    # [matrix][worker]
    cdef Copy ***latest    # [matrix][row]: the head of the list of that row's copies
    cdef float **versions  # [thread][worker]: scratch
    cdef int worker_count, matrix_count, threads, stride
    cdef int64_t share
    cdef Barrier barrier
    cdef Tickets turns

    def __init__(self, list workers, int share, int threads):
        """`share` is each worker's number of chunks in a round."""
        self.workers, self.share, self.threads, self.arena = workers, share, threads, Arena()
        self.worker_count, self.matrix_count = len(workers), len(workers[0].replicas)
        self.barrier, self.turns = Barrier(threads), Tickets()
        self.addresses = <void **>self.arena.allocate(self.worker_count, sizeof(void *))
        self.stride = self.worker_count + 16  # keeps the threads' scratch on separate cache lines
        self.versions = <float **>self.arena.allocate(threads * self.stride, sizeof(float *))
        self.claims = <Claims *>self.arena.allocate(self.matrix_count * self.worker_count, sizeof(Claims))
        self.latest = <Copy ***>self.arena.allocate(self.matrix_count, sizeof(Copy **))
        cdef IsolatedReplica replica
        cdef int number, matrix
        for number, worker in enumerate(workers):
            self.addresses[number] = <void *><Worker?>worker
            for matrix, replica in enumerate(worker.replicas):
                self.claims[matrix * self.worker_count + number] = Claims(
                    <void *>replica,
                    <Copy *>self.arena.allocate(len(replica.shared), sizeof(Copy)),
                    <int64_t *>self.arena.allocate(threads + 1, sizeof(int64_t)),
                )
        for matrix, replica in enumerate(workers[0].replicas):
            self.latest[matrix] = <Copy **>self.arena.allocate(len(replica.shared), sizeof(Copy *))

    def run(self, const int64_t[::1] chunks, const float[::1] alphas, uint64_t seed, int thread):
        """Trains on whole rounds of chunks. Each of the threads must call it, with its own number."""
        cdef int64_t start = 0, worker, matrix, at
        cdef int64_t length = self.share * self.worker_count
        try:
            with nogil:
                while start < chunks.shape[0]:
                    worker = self.turns.take()
                    while worker < self.worker_count:
                        for matrix in range(self.matrix_count):
                            (<IsolatedReplica>self.claims[matrix * self.worker_count + worker].replica).forget()
                        at = start + worker  # dealt in turn, so that a short last round is shared evenly
                        while at < min(start + length, chunks.shape[0]) and not self.barrier.is_broken:
                            (<Worker>self.addresses[worker]).run_chunk(chunks[at], alphas[at], seed)
                            at += self.worker_count
                        for matrix in range(self.matrix_count):
                            self.sort(&self.claims[matrix * self.worker_count + worker])
                        worker = self.turns.take()
                    if not self.barrier.wait(thread):
                        break
                    if thread == 0:
                        self.turns.reset()
                    for matrix in range(self.matrix_count):
                        self.merge(matrix, thread, alphas[start])
                    if not self.barrier.wait(thread):
                        break
                    start += length
        except BaseException:
            self.abandon()
            raise

    def abandon(self):
        """After a failure, lets the threads end without working or waiting."""
        self.barrier.break_open()

    cdef void sort(self, Claims *claims) noexcept nogil:
        """A counting sort, so that no thread need look through the others' copies."""
        cdef int64_t place, thread, count = (<IsolatedReplica>claims.replica).claimed
        cdef int64_t first = (<IsolatedReplica>claims.replica).private
        cdef const int32_t *numbers = &(<IsolatedReplica>claims.replica).numbers[0]
        cdef int64_t *ends = claims.ends
        memset(ends, 0, (self.threads + 1) * sizeof(int64_t))
        for place in range(first, count):
            ends[thread_of(numbers[place], self.threads) + 1] += 1
        for thread in range(self.threads):
            ends[thread + 1] += ends[thread]
        for place in range(first, count):
            thread = thread_of(numbers[place], self.threads)
            claims.copies[ends[thread]] = Copy(&(<IsolatedReplica>claims.replica).local[place, 0], NULL, numbers[place])
            ends[thread] += 1

    cdef void merge(self, int matrix, int thread, float alpha) noexcept nogil:
        """Merges this thread's rows of one matrix."""
        cdef Claims *claims = self.claims + matrix * self.worker_count
        cdef Copy **latest = self.latest[matrix]
        cdef Copy *copy
        cdef Copy *later
        cdef int64_t worker, at, private = (<IsolatedReplica>claims.replica).private
        for worker in range(self.worker_count):
            for at in range(private * thread // self.threads, private * (thread + 1) // self.threads):
                (<IsolatedReplica>claims[worker].replica).exchange(at, alpha)
        for worker in range(self.worker_count - 1, -1, -1):
            for at in range(claims[worker].ends[thread - 1] if thread else 0, claims[worker].ends[thread]):
                copy = claims[worker].copies + at
                copy.next, latest[copy.number] = latest[copy.number], copy
        for worker in range(self.worker_count):
            for at in range(claims[worker].ends[thread - 1] if thread else 0, claims[worker].ends[thread]):
                later = claims[worker].copies + min(at + AHEAD, claims[worker].ends[thread] - 1)
                self.merge_row(<IsolatedReplica>claims.replica, latest, claims[worker].copies + at, later,
                               self.versions + thread * self.stride, alpha)

    cdef inline void merge_row(self, IsolatedReplica replica, Copy **latest, Copy *copy, Copy *later,
                               float **versions, float alpha) noexcept nogil:
        """Merges the list that `copy` heads, if it heads one, and fetches the rows of the one that `later` does."""
        cdef int64_t count = 0, number = copy.number, width = replica.width
        cdef float *shared = &replica.shared[number, 0]
        if latest[later.number] == later:
            replica.kernel.fetch(&replica.shared[later.number, 0], width)
            while later:
                fetch_to_read(later.row, width)
                later = later.next
        if latest[number] != copy:
            return
        latest[number] = NULL
        while copy:
            versions[count], copy = copy.row, copy.next
            count += 1
        if count == 1:
            memcpy(shared, versions[0], width * sizeof(float))
        else:
            replica.kernel.merge(shared, shared, versions, count, width,
                                 damping(count, min(replica.corrections[number] * alpha, 1)), 1)

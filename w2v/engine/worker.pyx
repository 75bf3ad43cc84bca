"""What an executor drives. A model brings a subclass with a `train` method."""

from w2v.engine.random cimport next_random
from w2v.engine.replica cimport Replica

cdef enum:
    WATCHED_PREDICTIONS = 10_000  # a mean loss over fewer can be high by chance


cdef inline uint64_t random_state(int64_t chunk, uint64_t seed) noexcept nogil:
    seed ^= chunk
    return next_random(&seed)


cdef class Worker:
    """`tokens`, `predictions` and `loss` are totals that `train` adds to. `peak_loss` is the highest mean loss
    of any short stretch. A subclass that is written to while it trains must end in a `Gap`."""

    def __cinit__(self):
        self.arena, self.replicas = Arena(), []

    def attach(self, list replicas, int number):
        """Told by its executor, which made its replicas. Workers of different `number` merge at different times."""
        self.replicas, self.replica_count, self.chunks_done = replicas, len(replicas), number
        self.addresses = <void **>self.arena.allocate(len(replicas), sizeof(void *))
        for at, replica in enumerate(replicas):
            self.addresses[at] = <void *><Replica?>replica

    def run(self, const int64_t[::1] chunks, const float[::1] alphas, uint64_t seed):
        """Trains on each chunk at its learning rate, and merges the private rows that fall due."""
        cdef int64_t at, replica
        with nogil:
            for at in range(chunks.shape[0]):
                self.run_chunk(chunks[at], alphas[at], seed)
                self.chunks_done += 1
                for replica in range(self.replica_count):
                    (<Replica>self.addresses[replica]).merge(self.chunks_done, self.alpha)

    def rehearse(self, const int64_t[::1] chunks, uint64_t seed):
        """Has its replicas locate every row that these chunks would use, and perhaps a few more."""
        cdef int64_t at
        with nogil:
            for at in range(chunks.shape[0]):
                self.locate_rows(chunks[at], random_state(chunks[at], seed))

    def refresh(self):
        """Copies its private rows from the shared matrices."""
        cdef int replica
        with nogil:
            for replica in range(self.replica_count):
                (<Replica>self.addresses[replica]).refresh()

    def merge(self):
        """Brings the shared matrices up to date with all its private rows."""
        cdef int replica
        with nogil:
            for replica in range(self.replica_count):
                (<Replica>self.addresses[replica]).merge(0, self.alpha)

    cdef int run_chunk(self, int64_t chunk, float alpha, uint64_t seed) except -1 nogil:
        self.alpha = alpha
        self.train(chunk, alpha, random_state(chunk, seed))
        cdef int64_t predictions = self.predictions - self.watched_predictions
        if predictions >= WATCHED_PREDICTIONS:
            self.peak_loss = max(self.peak_loss, (self.loss - self.watched_loss) / predictions)
            self.watched_loss, self.watched_predictions = self.loss, self.predictions
        return 0

    cdef int locate_rows(self, int64_t chunk, uint64_t random) except -1 nogil:
        """What `rehearse` does for one chunk, with the same draws as `train`. Only training on MPI needs it."""
        with gil:
            raise NotImplementedError

    cdef int train(self, int64_t chunk, float alpha, uint64_t random) except -1 nogil:
        """Trains on one chunk. Every draw must come from the generator state `random`."""
        with gil:
            raise NotImplementedError

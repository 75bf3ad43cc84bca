"""The one update step. An architecture adds examples, its losses pick their outputs, and the kernel trains
a few examples at a time, so that the latency of one hides behind the arithmetic of the next."""

cimport cython

from w2v.kernel cimport Example, active


@cython.final
cdef class Step:
    def __init__(self, list losses, int size, int examples, bint averages, bint freezes_outputs=False):
        """`examples` are trained together. If it `averages`, their inputs predict as one; or else each by itself."""
        self.kernel, self.arena, self.size, self.examples = active(), Arena(), size, examples
        self.losses, self.loss_count = losses, len(losses)
        if freezes_outputs and not averages:
            raise ValueError("only a step that averages can freeze its outputs")
        self.averages, self.batch.freezes_outputs = averages, freezes_outputs
        self.addresses = <void **>self.arena.allocate(len(losses), sizeof(void *))
        for at, loss in enumerate(losses):
            self.addresses[at] = <void *><Loss?>loss
            if len(losses) > 1 and ((<Loss>loss).ranks or (<Loss>loss).has_offsets):
                raise ValueError("a loss that ranks or has offsets must be alone in its step")
        outputs = examples * (1 + sum([loss.most_outputs for loss in losses])) + LINE
        self.batch.examples = <Example *>self.arena.allocate(examples, sizeof(Example))
        self.batch.outputs = <float **>self.arena.allocate(outputs, sizeof(float *))
        self.batch.coming = <float **>self.arena.allocate(outputs, sizeof(float *))
        self.batch.weights = <float *>self.arena.allocate(outputs, sizeof(float))
        self.batch.sums = <float *>self.arena.allocate(outputs * LINE, sizeof(float))
        self.batch.means = <float *>self.arena.allocate(examples * (size + LINE), sizeof(float))
        cdef Loss first = losses[0]
        self.batch.ranks = first.ranks
        if first.has_offsets:
            self.batch.offsets = <float *>self.arena.allocate(outputs, sizeof(float))

    cdef void start(self, const int32_t *words, int count, float alpha, uint64_t *random) noexcept nogil:
        """Begins a chunk. The targets of its examples are places in `words`."""
        cdef int loss
        self.alpha = alpha
        for loss in range(self.loss_count):
            (<Loss>self.addresses[loss]).prepare(words, count, random)

    cdef void rehearse(self, const int32_t *words, int count, int64_t examples, uint64_t *random) noexcept nogil:
        """Locates every output row that a chunk of at most so many examples would use."""
        cdef int loss
        self.start(words, count, 0, random)
        for loss in range(self.loss_count):
            (<Loss>self.addresses[loss]).rehearse(examples)

    cdef void run(self) noexcept nogil:
        if self.averages:
            self.kernel.step_mean(&self.batch, self.size, self.alpha, self.lane_loss)
        else:
            self.kernel.step_each(&self.batch, self.size, self.alpha, self.lane_loss)
        self.batch.example_count = self.batch.output_count = self.batch.coming_count = 0

    cdef double finish(self) noexcept nogil:
        """Trains the examples that are left, and returns the chunk's total loss."""
        cdef double loss = 0
        cdef int lane
        self.run()
        for lane in range(LINE):
            loss += self.lane_loss[lane]
            self.lane_loss[lane] = 0
        return loss

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from w2v.engine.memory cimport Arena, Gap
from w2v.kernel cimport LINE, Batch, Kernel
from w2v.models.losses cimport Loss


@cython.final
cdef class Step:
    cdef const Kernel *kernel
    cdef Arena arena
    cdef list losses
    cdef void **addresses  # of the losses, because a list cannot be read without the GIL
    cdef int loss_count, size, examples
    cdef bint averages
    cdef float alpha
    cdef float lane_loss[LINE]
    cdef Batch batch
    cdef Gap gap

    cdef void start(self, const int32_t *words, int count, float alpha, uint64_t *random) noexcept nogil
    cdef void rehearse(self, const int32_t *words, int count, int64_t examples, uint64_t *random) noexcept nogil
    cdef void run(self) noexcept nogil
    cdef double finish(self) noexcept nogil


cdef inline void add_example(Step step, float **inputs, const float *rates, int count, int skipped,
                             int target, float *coming_input, int coming_target) noexcept nogil:
    """`count` inputs predict the word at `target`; see kernel.h. What is coming gets fetched into the cache."""
    cdef Batch *batch = &step.batch
    cdef int loss, before = batch.output_count
    batch.coming[batch.coming_count] = coming_input
    batch.coming_count += 1
    for loss in range(step.loss_count):
        (<Loss>step.addresses[loss]).choose(batch, target, coming_target)
    batch.examples[batch.example_count].inputs = inputs
    batch.examples[batch.example_count].rates = rates
    batch.examples[batch.example_count].input_count = count
    batch.examples[batch.example_count].skipped = skipped
    batch.examples[batch.example_count].output_count = batch.output_count - before
    batch.example_count += 1
    if batch.example_count == step.examples:
        step.run()

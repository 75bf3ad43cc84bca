from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from w2v.kernel cimport LINE, MAX_INPUTS, Gap, Kernel, Outputs
from w2v.models.word2vec.losses cimport Loss
from w2v.models.word2vec.pooling cimport Pooling
from w2v.engine.replica cimport Replica
from w2v.models.word2vec.windows cimport Window, Windows

cdef enum:
    AHEAD = 2
    RING = 4  # tiles planned or in use


cdef struct Tile:
    Window *windows
    int count
    Outputs outputs


cdef class Worker:
    cdef const Kernel *kernel
    cdef Windows windows
    cdef Replica inputs
    cdef Pooling pooling
    cdef Loss first_loss, second_loss
    cdef const uint8_t[::1] frozen
    cdef int size, group, most_inputs
    cdef int64_t chunks_done
    cdef float alpha
    cdef float lane_loss[LINE]
    cdef float ones[MAX_INPUTS]
    cdef uint32_t input_masks[MAX_INPUTS]  # the inputs that predict each window's word
    cdef Tile tiles[RING]
    cdef float **word_rows                 # the input row of each word of the chunk
    cdef float *scratch[2 * MAX_INPUTS]
    cdef float *context[MAX_INPUTS]
    cdef list buffers
    cdef readonly list views               # its Replica, of every matrix
    cdef readonly double loss
    cdef readonly int64_t predictions
    cdef Gap gap

    cdef void *allocate(self, int64_t count) except NULL
    cdef void merge_rows(self, int64_t chunks_done) noexcept nogil
    cdef int run_chunk(self, int64_t chunk, float alpha, uint64_t seed) except -1 nogil
    cdef void plan(self, Tile *tile, int number) noexcept nogil
    cdef float **writable(self, Window *window, int start, int count) noexcept nogil
    cdef void train(self, Tile *tile, Outputs *following) noexcept nogil

from libc.stdint cimport int64_t, uint64_t

from w2v.engine.memory cimport Gap
from w2v.engine.worker cimport Worker
from w2v.models.step cimport Step
from w2v.models.word2vec.inputs cimport Inputs
from w2v.models.word2vec.windows cimport Windows


cdef class WindowWorker(Worker):
    cdef Windows windows
    cdef Inputs inputs
    cdef Step step
    cdef Gap gap

    cdef int64_t add_examples(self) noexcept nogil

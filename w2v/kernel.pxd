from libc.stdint cimport int32_t, uint32_t

cdef extern from "kernel.h" nogil:
    enum:
        LINE "W2V_LINE"
        MAX_INPUTS "W2V_MAX_INPUTS"

    ctypedef struct Outputs "w2v_outputs":
        float **rows
        uint32_t *pull
        uint32_t *push
        int count

    ctypedef struct Cell "w2v_cell":
        int32_t word, context
        float target, weight

    ctypedef struct Kernel "w2v_kernel":
        const char *name
        void step(float **inputs, int count, Outputs *outputs, Outputs *next, int size, float alpha,
                  float *loss) noexcept nogil
        void fetch(float *row, int size) noexcept nogil
        void pool(float **rows, int count, int size, float *mean, float *copy) noexcept nogil
        void spread(float **rows, float *rates, int count, int size, float *after, float *before) noexcept nogil
        void fit(float *words, float *contexts, Cell *cells, int count, int size, float alpha,
                 float *loss) noexcept nogil
        void merge(float *shared, float *local, float *base, int size, float give, float take) noexcept nogil
        float squared_length(const void *row, int size) noexcept nogil
        int first_above(const float *values, int start, int end, float least) noexcept nogil

    void prefetch "__builtin_prefetch"(const void *address)

# The last field of an object that a worker writes to. The allocator puts the workers' objects side by side,
# and two of them on one cache line cost a fifth of the speed.
cdef struct Gap:
    char unused[128]

cdef const Kernel *active() except NULL

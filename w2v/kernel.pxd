from libc.stdint cimport int32_t, int64_t, uint32_t

cdef extern from "kernel.h" nogil:
    enum:
        LINE "W2V_LINE"
        MOST_INPUTS "W2V_MOST_INPUTS"
        RANKED "W2V_RANKED"

    ctypedef struct Example "w2v_example":
        float **inputs
        const float *rates
        int input_count, skipped, output_count

    ctypedef struct Batch "w2v_batch":
        Example *examples
        float **outputs
        float *weights
        float **coming
        int example_count, output_count, coming_count
        float *means
        float *sums
        float *offsets
        bint ranks
        bint freezes_outputs

    ctypedef struct Cell "w2v_cell":
        int32_t word, context
        float target, weight

    ctypedef struct Kernel "w2v_kernel":
        const char *name
        void step_mean(const Batch *batch, int size, float alpha, float *loss) noexcept nogil
        void step_each(const Batch *batch, int size, float alpha, float *loss) noexcept nogil
        void fetch(float *row, int size) noexcept nogil
        void pool(float **rows, int count, int size, float *mean, float *copy) noexcept nogil
        void spread(float **rows, float *rates, int count, int size, float *after, float *before) noexcept nogil
        void fit(float *words, float *contexts, Cell *cells, int count, int size, float alpha,
                 float *loss) noexcept nogil
        void exchange(float *shared, float *local, float *base, int size, int copies, float corrected,
                      float take) noexcept nogil
        void merge(float *merged, const float *base, float **versions, int count, int size, float least,
                   float gain) noexcept nogil
        float squared_length(const void *row, int size) noexcept nogil
        int first_above(const float *values, int start, int end, float least) noexcept nogil
        float dot(const float *a, const float *b, int size) noexcept nogil
        void combine(float *row, float kept, const float *other, float scale, int size) noexcept nogil
        void drop(float *kept, const float *values, int64_t count, float share, uint32_t seed) noexcept nogil
        float logistic_steps(float *scores, const float *weights, int count, float alpha) noexcept nogil
        float hinge_steps(float *scores, int count, float alpha) noexcept nogil

    float damping "w2v_damping"(int copies, float corrected)
    void prefetch "__builtin_prefetch"(const void *address)


cdef inline void fetch_to_read(const float *row, int size) noexcept nogil:
    cdef int line
    for line in range(size // LINE):
        prefetch(row + line * LINE)


cdef const Kernel *active() except NULL

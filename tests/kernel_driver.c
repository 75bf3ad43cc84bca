/* Runs a kernel on the cases of test_kernel.py: as a library for the shipped kernels, and with KERNEL defined
   as a program, for builds that Python cannot load. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel.h"

enum { STEP_MEAN, STEP_EACH, POOL, SPREAD, EXCHANGE, MERGE, SQUARED_LENGTH, FIRST_ABOVE, FIT };
enum { DOT = FIT + 1, COMBINE, DROP, LOGISTIC_STEPS, HINGE_STEPS, FETCH };
enum { FREEZES = 1, RANKS = 2, HAS_OFFSETS = 4 };
enum { ROOM = 256 };

/* A case is this head, the matrix, and then the lists that the head counts. */
typedef struct {
    int32_t job, rows, width, size, first_count, second_count, number_count, value_count;
} head;

static void point(float **rows, const int32_t *numbers, int count, float *matrix, int width) {
    for (int i = 0; i < count; i++) rows[i] = matrix + numbers[i] * width;
}

void run_case(const w2v_kernel *kernel, head *h) {
    static float *a[ROOM], *b[ROOM], weights[ROOM], offsets[ROOM];
    static _Alignas(64) float means[ROOM * 320], sums[ROOM * W2V_LINE];
    float *matrix = (float *)(h + 1);
    int32_t *first = (int32_t *)(matrix + h->rows * h->width), *second = first + h->first_count;
    int32_t *numbers = second + h->second_count;
    float *values = (float *)(numbers + h->number_count);
    int size = h->size, m = h->first_count, n = h->second_count;
    point(a, first, m, matrix, h->width);
    point(b, second, n, matrix, h->width);
    if (h->job <= STEP_EACH) { /* numbers: each example's inputs, skipped and outputs; values: rates, weights,
                                  and any offsets. One more number holds the flags */
        w2v_example examples[ROOM];
        int count = h->number_count / 3, flags = h->number_count % 3 ? numbers[3 * count] : 0;
        for (int i = 0, at = 0; i < count; at += numbers[3 * i++] + 1)
            examples[i] = (w2v_example){a + at, values + at, numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
        for (int j = 0; j < ROOM; j++) weights[j] = j < n ? values[m + j] : 7;
        for (int j = 0; j < ROOM; j++) offsets[j] = j < n && flags & HAS_OFFSETS ? values[m + n + j] : 7;
        w2v_batch batch = {examples, b, weights, b, count, n, n, means, sums, flags & FREEZES,
                           flags & HAS_OFFSETS ? offsets : NULL, !!(flags & RANKS)};
        (h->job == STEP_MEAN ? kernel->step_mean : kernel->step_each)(&batch, size, 0.1f, matrix);
    }
    if (h->job == POOL) kernel->pool(a, m, size, b[0], b[1]);
    if (h->job == SPREAD) kernel->spread(a, values, m, size, b[0], b[1]);
    if (h->job == EXCHANGE) kernel->exchange(a[0], a[1], a[2], size, numbers[0], values[0], values[1]);
    if (h->job == MERGE) kernel->merge(b[0], b[1], a, m, size, values[0], values[1]);
    if (h->job == SQUARED_LENGTH) matrix[0] = kernel->squared_length(a[0] + 1, size - 1);
    if (h->job == FIRST_ABOVE) matrix[0] = kernel->first_above(a[0], 1, size, 9);
    if (h->job == FIT) kernel->fit(matrix, b[0], (w2v_cell *)numbers, h->number_count / 4, size, 0.1f, matrix);
    if (h->job == DOT) matrix[0] = kernel->dot(a[0] + 1, a[1], size - 1);
    if (h->job == COMBINE) kernel->combine(a[0], values[0], a[1], values[1], size);
    if (h->job == DROP) kernel->drop(a[0], a[1], size, values[0], numbers[0]);
    if (h->job == LOGISTIC_STEPS) matrix[0] = kernel->logistic_steps(a[0], values, size, 0.1f);
    if (h->job == HINGE_STEPS) matrix[0] = kernel->hinge_steps(a[0], size, 0.1f);
    if (h->job == FETCH) kernel->fetch(a[0], size);
}

#ifdef KERNEL
extern const w2v_kernel KERNEL;

int main(void) {
    for (int32_t bytes; fread(&bytes, 4, 1, stdin);) {
        head *h = malloc(bytes);
        if (!fread(h, bytes, 1, stdin)) return 1;
        run_case(&KERNEL, h);
        fwrite(h, bytes, 1, stdout);
        fflush(stdout);
        free(h);
    }
}
#endif

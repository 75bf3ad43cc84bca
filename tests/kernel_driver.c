/* Runs a kernel on cases from stdin, so that test_kernel.py can check builds that Python cannot load. */
#include <stdio.h>
#include <stdlib.h>

#include "kernel.h"

extern const w2v_kernel KERNEL;

static void *take(size_t count) {
    void *items = malloc(4 * count + 1);
    if (fread(items, 4, count, stdin) != count) exit(0);
    return items;
}

static float **take_rows(int count, float *matrix, int width) {
    int *numbers = take(count);
    float **rows = malloc(sizeof *rows * count + 1);
    for (int i = 0; i < count; i++) rows[i] = matrix + numbers[i] * width;
    return rows;
}

int main(void) {
    for (;;) {
        int *head = take(6), job = head[0], rows = head[1], width = head[2], size = head[3];
        int m = head[4], n = head[5];
        float *matrix = take(rows * width);
        float **a = take_rows(m, matrix, width), **b = take_rows(n, matrix, width);
        uint32_t *pull = take(n), *push = take(n);
        w2v_outputs outputs = {b, pull, push, n};
        if (job == 0) KERNEL.step(a, m, &outputs, &outputs, size, 0.1f, matrix);
        if (job == 1) KERNEL.pool(a, m, size, b[0], b[1]);
        if (job == 2) KERNEL.spread(a, matrix + 70 * width, m, size, b[0], b[1]);
        if (job == 3) KERNEL.merge(a[0], a[1], a[2], size, 0.25f, 0.125f);
        if (job == 4) matrix[0] = KERNEL.squared_length(a[0] + 1, size - 1);
        if (job == 5) matrix[0] = KERNEL.first_above(a[0], 1, size, 9);
        if (job == 6) KERNEL.fit(matrix, b[0], (w2v_cell *)push, n / 4, size, 0.1f, matrix);
        fwrite(matrix, 4, rows * width, stdout);
        fflush(stdout);
    }
}

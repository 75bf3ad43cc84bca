/* What the steps share: walking, fetching, averaging and adding to padded rows. */
#ifndef W2V_STRIPS_H
#define W2V_STRIPS_H

#include "kernel.h"
#include "lanes.h"

/* Rows are handled in strips: as many vectors as stay in registers while other rows stream past. */
enum {
    WIDEST = 13,                                /* one strip and a few spare, of 16 registers; two, of 32 */
    WIDEST_PAIR = REGISTERS == 32 ? WIDEST : 7, /* where two strips are held at once */
};

#define CASE(width, most, n, call) case n: if (n <= most) { const int width = n; call; } break;

/* Covers a row with equal strips [d, d + width * LANES). `width` is a constant, so that loops unroll. */
#define FOR_STRIPS(d, width, most, size, call)                                                          \
    for (int left = (size + LANES - 1) / LANES, strips = (left + most - 1) / most, d = 0; strips;) {    \
        int vectors = strips-- == 1 ? left : left / (strips + 1);                                       \
        switch (vectors) {                                                                              \
            CASE(width, most, 1, call) CASE(width, most, 2, call) CASE(width, most, 3, call)            \
            CASE(width, most, 4, call) CASE(width, most, 5, call) CASE(width, most, 6, call)            \
            CASE(width, most, 7, call) CASE(width, most, 8, call) CASE(width, most, 9, call)            \
            CASE(width, most, 10, call) CASE(width, most, 11, call) CASE(width, most, 12, call)         \
            CASE(width, most, 13, call)                                                                 \
        }                                                                                               \
        d += vectors * LANES, left -= vectors;                                                          \
    }

#define EACH(w, width) UNROLL for (int w = 0; w < width; w++)

/* The floats of a training row, which fills whole cache lines. */
INLINE int padded(int size) { return (size + W2V_LINE - 1) / W2V_LINE * W2V_LINE; }

static void fetch(const float *row, int size) {
    for (int d = 0; d < size; d += W2V_LINE) __builtin_prefetch(row + d, 1);
}

INLINE void fetch_strip(const float *strip, const int width) {
    EACH(line, (width * LANES + W2V_LINE - 1) / W2V_LINE) __builtin_prefetch(strip + line * W2V_LINE, 1);
}

INLINE void mean_strip(float *const *rows, int count, int skipped, int d, const int width, vec *mean) {
    const float *first = opaque(rows[skipped == 0] + d);
    EACH(w, width) mean[w] = load(first + w * LANES);
    if (count == 1) return;
    for (int i = 1; i < count; i++) {
        const float *row = opaque(rows[i + (i >= skipped)] + d);
        EACH(w, width) mean[w] += load(row + w * LANES);
    }
    EACH(w, width) mean[w] *= 1.0f / count;
}

INLINE void spread_strip(float *const *rows, const float *rates, int count, int skipped, int d, const int width,
                         const vec *change) {
    for (int i = 0; i < count; i++) {
        float *row = opaque(rows[i + (i >= skipped)] + d), rate = rates[i + (i >= skipped)];
        if (rate != 0) EACH(w, width) add_to(row + w * LANES, rate * change[w]);
    }
}

#endif

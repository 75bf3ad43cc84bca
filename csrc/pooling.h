/* A row that is the mean of others, as a word is of its subwords: making it, and handing back its change. */
#ifndef W2V_POOLING_H
#define W2V_POOLING_H

#include "strips.h"

INLINE void pool_strip(float *const *rows, int count, int d, const int width, float *mean, float *copy) {
    vec strip[WIDEST];
    mean_strip(rows, count, count, d, width, strip);
    EACH(w, width) store(mean + d + w * LANES, strip[w]), store(copy + d + w * LANES, strip[w]);
}

static void pool(float *const *rows, int count, int size, float *mean, float *copy) {
    FOR_STRIPS(d, width, WIDEST, size, pool_strip(rows, count, d, width, mean, copy));
}

INLINE void spread_difference(float *const *rows, const float *rates, int count, int d, const int width,
                              const float *after, const float *before) {
    vec change[WIDEST];
    EACH(w, width) change[w] = load(after + d + w * LANES) - load(before + d + w * LANES);
    spread_strip(rows, rates, count, count, d, width, change);
}

static void spread(float *const *rows, const float *rates, int count, int size, const float *after,
                   const float *before) {
    FOR_STRIPS(d, width, WIDEST, size, spread_difference(rows, rates, count, d, width, after, before));
}

#endif

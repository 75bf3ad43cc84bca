/* What a search needs around its matrix products. Rows here may start at any byte, and have no padding. */
#ifndef W2V_SEARCH_H
#define W2V_SEARCH_H

#include "lanes.h"

INLINE float loose_dot(const loose_float *a, const loose_float *b, int size) {
    vec sums[LANES] = {0};
    int d = 0;
    for (; d + LANES <= size; d += LANES) sums[0] += load(a + d) * load(b + d);
    float sum = sum_each(sums)[0];
    for (; d < size; d++) sum += a[d] * b[d];
    return sum;
}

static float squared_length(const void *row, int size) { return loose_dot(row, row, size); }

static int first_above(const float *values, int start, int end, float least) {
    for (; start + 4 * LANES <= end; start += 4 * LANES) {
        ivec above = {0};
        UNROLL for (int w = 0; w < 4; w++) above |= load(values + start + w * LANES) > least;
        if (any(above)) break;
    }
    while (start + LANES <= end && !any(load(values + start) > least)) start += LANES;
    while (start < end && !(values[start] > least)) start++;
    return start;
}

#endif

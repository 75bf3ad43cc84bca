/* What a network needs between its matrix products. Rows here have no padding. */
#ifndef W2V_DENSE_H
#define W2V_DENSE_H

#include "losses.h"
#include "search.h"

static float dot(const float *a, const float *b, int size) { return loose_dot(a, b, size); }

static void combine(float *restrict row, float kept, const float *restrict other, float scale, int size) {
    for (int d = 0; d < size; d++) row[d] = kept * row[d] + scale * other[d];
}

static void drop(float *kept, const float *values, int64_t count, float share, uint32_t seed) {
    int32_t threshold = (int32_t)(share * 0x1p31f);
    float scale = 1 / (1 - share);
    for (int64_t i = 0; i < count; i++) {
        uint32_t bits = seed + (uint32_t)i * 0x9E3779B9; /* a counter, mixed as at the end of MurmurHash3 */
        bits = (bits ^ bits >> 16) * 0x85EBCA6B;
        bits = (bits ^ bits >> 13) * 0xC2B2AE35;
        kept[i] = values[i] * ((int32_t)(bits >> 1) < threshold ? 0 : scale);
    }
}

static float logistic_steps(float *scores, const float *weights, int count, float alpha) {
    vec losses[LANES] = {0}, score = {0}, weight = {0};
    int at = 0;
    for (; at + LANES <= count; at += LANES)
        store(scores + at, logistic(load(scores + at), load(weights + at), alpha, losses));
    if (at < count) {
        for (int i = at; i < count; i++) score[i - at] = scores[i], weight[i - at] = weights[i];
        score = logistic(score, weight, alpha, losses);
        for (int i = at; i < count; i++) scores[i] = score[i - at];
    }
    return sum_each(losses)[0];
}

#endif

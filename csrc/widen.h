/* Turns a stored row of float32, float16 or int8, at any address, into floats. `width` is a value's bytes.

   x86's baseline has no widening loads, and without them narrow rows are slower to search than float32 ones.
   So there is a second version for AVX2, which gives the same bits for finite values. */
#ifndef W2V_WIDEN_H
#define W2V_WIDEN_H

#include <stdint.h>
#include <string.h>

/* Sets `out` to `factor` times the row or, if it `adds`, adds that to it. */
typedef void (*w2v_widen)(const uint8_t *row, int size, int width, float factor, int adds, float *out);

static inline float w2v_value_at(const uint8_t *row, int64_t column, int width) {
    float value;
    if (width == 1) return (int8_t)row[column];
    if (width == 4) {
        memcpy(&value, row + 4 * column, 4);
        return value;
    }
    /* Moves the sign, exponent and fraction to a float's places. The exponents' biases differ by 112.
       Infinity and NaN come out as 65,536 or more, above any finite float16. */
    int16_t half;
    memcpy(&half, row + 2 * column, 2);
    uint32_t bits = ((uint32_t)half << 13) & 0x8FFFE000u;
    memcpy(&value, &bits, 4);
    return value * 0x1p112f;
}

static inline void w2v_widen_each(const uint8_t *restrict row, int size, int width, float factor, int adds,
                                  float *restrict out) {
    if (adds)
        for (int64_t j = 0; j < size; j++) out[j] += w2v_value_at(row, j, width) * factor;
    else
        for (int64_t j = 0; j < size; j++) out[j] = w2v_value_at(row, j, width) * factor;
}

/* Each branch has a constant width, and so a loop of its own for the compiler to vectorise. */
static void w2v_widen_baseline(const uint8_t *row, int size, int width, float factor, int adds, float *out) {
    if (width == 4) w2v_widen_each(row, size, 4, factor, adds, out);
    else if (width == 2) w2v_widen_each(row, size, 2, factor, adds, out);
    else w2v_widen_each(row, size, 1, factor, adds, out);
}

#ifdef __x86_64__
#include <immintrin.h>

#include "cpu.h"

/* FMA is left out, because it rounds differently. */
#define W2V_AVX2 __attribute__((target("avx2,f16c")))

W2V_AVX2 static inline void w2v_widen_eights(const uint8_t *row, int size, int width, float factor, int adds,
                                             float *out) {
    int64_t j = 0;
#pragma GCC unroll 4
    for (; j + 8 <= size; j += 8) {
        const void *at = row + width * j;
        __m256 values = width == 4   ? _mm256_loadu_ps(at)
                        : width == 2 ? _mm256_cvtph_ps(_mm_loadu_si128(at))
                                     : _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_loadl_epi64(at)));
        values *= factor;
        if (adds) values += _mm256_loadu_ps(out + j);
        _mm256_storeu_ps(out + j, values);
    }
    w2v_widen_each(row + width * j, size & 7, width, factor, adds, out + j);
}

W2V_AVX2 __attribute__((flatten)) static void w2v_widen_avx2(const uint8_t *row, int size, int width,
                                                             float factor, int adds, float *out) {
    if (width == 4) w2v_widen_eights(row, size, 4, factor, adds, out);
    else if (width == 2) w2v_widen_eights(row, size, 2, factor, adds, out);
    else w2v_widen_eights(row, size, 1, factor, adds, out);
}

static w2v_widen w2v_best_widen(void) { return w2v_has_avx2() ? w2v_widen_avx2 : w2v_widen_baseline; }
#else
static w2v_widen w2v_best_widen(void) { return w2v_widen_baseline; }
#endif

#endif

/* A vector of floats as wide as the target's registers, in GCC's and Clang's vector extensions. */
#ifndef W2V_LANES_H
#define W2V_LANES_H

#include <stdint.h>

/* Clang sets its own macros only for flags on the command line, and not for a pragma. */
#if defined(__AVX512F__) || defined(W2V_FOR_AVX512)
#define TARGET_NAME "avx512"
#define TARGET_LANES 16
#elif defined(__AVX2__) || defined(W2V_FOR_AVX2)
#define TARGET_NAME "avx2"
#define TARGET_LANES 8
#elif defined(__ARM_NEON)
#define TARGET_NAME "neon"
#define TARGET_LANES 4
#else
#define TARGET_NAME "baseline"
#define TARGET_LANES 4
#endif

#ifndef LANES /* tests set it, to run the wide forms on a narrow CPU */
#define LANES TARGET_LANES
#endif

#if TARGET_LANES == 16 || defined(__aarch64__)
#define REGISTERS 32
#else
#define REGISTERS 16
#endif

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

typedef float vec __attribute__((vector_size(4 * LANES)));
typedef int32_t ivec __attribute__((vector_size(4 * LANES)));
typedef uint32_t uvec __attribute__((vector_size(4 * LANES)));
typedef float loose_vec __attribute__((vector_size(4 * LANES), aligned(1), may_alias));
typedef float loose_float __attribute__((aligned(1), may_alias));

INLINE vec load(const void *from) { return *(const loose_vec *)from; }
INLINE void store(float *to, vec value) { *(loose_vec *)to = value; }
INLINE void add_to(float *to, vec value) { store(to, load(to) + value); }
INLINE vec splat(float value) { return value - (vec){0}; }
INLINE vec keep(ivec where, vec value) { return (vec)(where & (ivec)value); }
INLINE vec choose(ivec where, vec yes, vec no) { return (vec)((where & (ivec)yes) | (~where & (ivec)no)); }
INLINE vec absolute(vec value) { return (vec)((ivec)value & INT32_MAX); }

INLINE ivec lane_numbers(void) {
    ivec numbers;
    UNROLL for (int lane = 0; lane < LANES; lane++) numbers[lane] = lane;
    return numbers;
}

INLINE int any(ivec lanes) {
    int found = 0;
    _Pragma("GCC unroll 1") for (int i = 0; i < LANES; i++) found |= lanes[i]; /* left whole, it is vectorised */
    return found;
}

/* Stops the compiler from loading a value again for each instruction that uses it. */
INLINE vec in_register(vec value) {
#if defined(__x86_64__) && LANES == TARGET_LANES
    __asm__("" : "+v"(value));
#endif
    return value;
}

/* Makes the compiler address a strip as this pointer plus constants, rather than keep an index for each vector. */
INLINE float *opaque(float *pointer) {
    __asm__("" : "+r"(pointer));
    return pointer;
}

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (ivec){__VA_ARGS__})
#endif

/* Lane i is from[i % 8]. A whole vector must be readable there. */
INLINE vec load_eight_repeated(const float *from) {
#if LANES == 16
    return SHUFFLE(load(from), load(from), 0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7);
#else
    return load(from);
#endif
}

/* Lane numbers in a and b laid end to end. A quad is 4 lanes; shuffles that keep to quads are cheapest. */
#define PAIRS(i) i, i + 2, LANES + i, LANES + i + 2
#define QUAD(q) 4 * (q), 4 * (q) + 1, 4 * (q) + 2, 4 * (q) + 3
#if LANES == 4
#define EVERY_OTHER_LANE(i) PAIRS(i)
#define EVERY_OTHER_QUAD(q) QUAD(q)
#elif LANES == 8
#define EVERY_OTHER_LANE(i) PAIRS(i), PAIRS(i + 4)
#define EVERY_OTHER_QUAD(q) QUAD(q), QUAD(q + 2)
#else
#define EVERY_OTHER_LANE(i) PAIRS(i), PAIRS(i + 4), PAIRS(i + 8), PAIRS(i + 12)
#define EVERY_OTHER_QUAD(q) QUAD(q), QUAD(q + 2), QUAD(q + 4), QUAD(q + 6)
#endif

INLINE vec fold_lanes(vec a, vec b) {
    return SHUFFLE(a, b, EVERY_OTHER_LANE(0)) + SHUFFLE(a, b, EVERY_OTHER_LANE(1));
}

INLINE vec fold_quads(vec a, vec b) {
    return SHUFFLE(a, b, EVERY_OTHER_QUAD(0)) + SHUFFLE(a, b, EVERY_OTHER_QUAD(1));
}

INLINE vec fold_four(const vec *v) { return fold_lanes(fold_lanes(v[0], v[1]), fold_lanes(v[2], v[3])); }

/* Lane i of the result is the sum of the lanes of v[i]: LANES sums for the price of about three. */
INLINE vec sum_each(const vec *v) {
#if LANES == 4
    return fold_four(v);
#elif LANES == 8
    return fold_quads(fold_four(v), fold_four(v + 4));
#else
    return fold_quads(fold_quads(fold_four(v), fold_four(v + 4)),
                      fold_quads(fold_four(v + 8), fold_four(v + 12)));
#endif
}

/* exp(-x) for x >= 0, to a relative error of 1e-5. It stops falling at x = 30, well before denormals. */
INLINE vec exp_negative(vec x) {
    vec power = choose(x < 30.0f, x, splat(30.0f)) * -1.44269504f;
    vec shifted = power + 0x1.8p23f; /* leaves round(power) in the low bits */
    vec f = power - (shifted - 0x1.8p23f), f2 = f * f;
    vec two_to_f = (1.0f + 0.69312420f * f) + f2 * ((0.24022235f + 0.05590642f * f) + f2 * 0.00967101f);
    return (vec)((uvec)two_to_f + ((uvec)shifted << 23));
}

/* 1 / sqrt(x) for x > 0, to a relative error of 1e-5: halving the exponent, and two steps of Newton's method. */
INLINE vec inverse_root(vec x) {
    vec root = (vec)(0x5F375A86 - ((ivec)x >> 1));
    root *= 1.5f - 0.5f * x * root * root;
    return root * (1.5f - 0.5f * x * root * root);
}

/* log(1 + x) for x in [0, 1], to an absolute error of 2e-5. */
INLINE vec log_one_plus(vec x) {
    return x * (0.99949556f + x * (-0.49190896f + x * (0.28947478f + x * (-0.13606275f + x * 0.03215845f))));
}

#endif

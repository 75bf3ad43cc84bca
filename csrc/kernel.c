/* The table of the vector arithmetic. kernel.h describes each entry.

   By itself this file makes the kernel that every CPU of the target runs. avx2.c and avx512.c include it with a
   name for the table and the INSTRUCTIONS to use. */
#include "kernel.h"

#ifndef KERNEL
#define KERNEL w2v_baseline
#endif

#define PRAGMA(text) _Pragma(#text)
#ifdef __clang__
#define BEGIN_TARGET(set) PRAGMA(clang attribute push(__attribute__((target(set))), apply_to = function))
#define END_TARGET PRAGMA(clang attribute pop)
#else
#define BEGIN_TARGET(set) PRAGMA(GCC push_options) PRAGMA(GCC target(set))
#define END_TARGET PRAGMA(GCC pop_options)
#endif

#ifdef INSTRUCTIONS
BEGIN_TARGET(INSTRUCTIONS)
#endif
#include "dense.h"
#include "glove.h"
#include "merging.h"
#include "pooling.h"
#include "search.h"
#include "step_each.h"
#include "step_mean.h"
#ifdef INSTRUCTIONS
END_TARGET
#endif

const w2v_kernel KERNEL = {
    .name = TARGET_NAME,
    .step_mean = step_mean,
    .step_each = step_each,
    .fetch = fetch,
    .pool = pool,
    .spread = spread,
    .fit = fit,
    .exchange = exchange,
    .merge = merge,
    .squared_length = squared_length,
    .first_above = first_above,
    .dot = dot,
    .combine = combine,
    .drop = drop,
    .logistic_steps = logistic_steps,
    .hinge_steps = hinge_steps,
};

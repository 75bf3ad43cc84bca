/* Compiled once per instruction set, with KERNEL set to the name of the table. kernel.h describes each entry. */
#include "kernel.h"

#include "dense.h"
#include "glove.h"
#include "merging.h"
#include "pooling.h"
#include "search.h"
#include "step_each.h"
#include "step_mean.h"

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

/* The step in which the mean of an example's inputs meets each output, as in CBOW. */
#ifndef W2V_STEP_MEAN_H
#define W2V_STEP_MEAN_H

#include "losses.h"
#include "strips.h"

/* Leaves a vector of partial sums for each output. Their lanes are added up later, LANES outputs at a time. */
INLINE void score_strip(const w2v_batch *batch, int stride, int d, const int width) {
    float *const *output = batch->outputs, *sums = batch->sums, *kept = batch->means + d;
    const w2v_example *example = batch->examples, *last = example + batch->example_count;
    for (; example < last; example++, kept += stride) {
        vec mean[WIDEST];
        mean_strip(example->inputs, example->input_count, example->skipped, d, width, mean);
        EACH(w, width) store(kept + w * LANES, mean[w]);
        for (float *const *end = output + example->output_count; output < end; output++, sums += LANES) {
            const float *row = opaque(*output + d);
            vec sum[2] = {mean[0] * load(row)}; /* two chains of additions are half as long as one */
            if (d) sum[1] = load(sums);
            EACH(w, width) if (w) sum[w % 2] += mean[w] * load(row + w * LANES);
            store(sums, sum[0] + sum[1]);
        }
    }
}

/* Changes are added to memory, so a row that recurs gets all of them. */
INLINE void update_strip(const w2v_batch *batch, int stride, int d, const int width) {
    float *const *output = batch->outputs, *const *coming = batch->coming;
    const float *gradient = batch->weights, *kept = batch->means + d;
    const w2v_example *example = batch->examples, *last = example + batch->example_count;
    float *const *last_coming = coming + batch->coming_count;
    for (; example < last; example++, kept += stride) {
        vec mean[WIDEST], change[WIDEST] = {0};
        EACH(w, width) mean[w] = load(kept + w * LANES);
        for (float *const *end = output + example->output_count; output < end; output++) {
            float *row = opaque(*output + d), step = *gradient++;
            /* One row at a time between the arithmetic: a burst would wait for the cache's few miss buffers. */
            if (coming < last_coming) fetch_strip(opaque(*coming++ + d), width);
            EACH(w, width) {
                vec old = in_register(load(row + w * LANES));
                change[w] += step * old;
                store(row + w * LANES, old + step * mean[w]);
            }
        }
        spread_strip(example->inputs, example->rates, example->input_count, example->skipped, d, width, change);
    }
}

INLINE void update_inputs_strip(const w2v_batch *batch, int d, const int width) {
    int at = 0;
    for (const w2v_example *example = batch->examples; example < batch->examples + batch->example_count; example++) {
        vec change[WIDEST] = {0};
        for (int end = at + example->output_count; at < end; at++) {
            const float *row = opaque(batch->outputs[at] + d);
            EACH(w, width) change[w] += batch->weights[at] * load(row + w * LANES);
        }
        spread_strip(example->inputs, example->rates, example->input_count, example->skipped, d, width, change);
    }
}

static void update_inputs(const w2v_batch *batch, int size) {
    for (int i = 0; i < batch->coming_count; i++) {
        for (int d = 0; d < size; d += W2V_LINE) __builtin_prefetch(batch->coming[i] + d, 0);
    }
    FOR_STRIPS(d, width, WIDEST, size, update_inputs_strip(batch, d, width));
}

/* From the partial sums, as the loop in `step_mean` does for the logistic loss. Returns the loss. */
static float rank_examples(const w2v_batch *batch, float alpha) {
    float *weights = batch->weights, *scores = batch->sums, loss = 0;
    for (int at = 0; at < batch->output_count; at += LANES) store(scores + at, sum_each((const vec *)batch->sums + at));
    for (int example = 0, at = 0, end = 0; example < batch->example_count; example++) {
        for (end += batch->examples[example].output_count; at < end;) {
            int count = end - at < W2V_RANKED ? end - at : W2V_RANKED;
            loss += weights[at] * hinge_steps(scores + at, count, alpha * weights[at]);
            for (; count; count--, at++) weights[at] = scores[at];
        }
    }
    return loss;
}

static void step_mean(const w2v_batch *batch, int size, float alpha, float *total_loss) {
    int stride = padded(size);
    FOR_STRIPS(d, width, WIDEST, size, score_strip(batch, stride, d, width));
    if (batch->offsets) {
        for (int at = 0; at < batch->output_count; at++) batch->sums[at * LANES] += batch->offsets[at];
    }
    if (batch->ranks) {
        *total_loss += rank_examples(batch, alpha);
    } else {
        vec loss = load(total_loss);
        store(batch->weights + batch->output_count, (vec){0});
        for (int at = 0; at < batch->output_count; at += LANES) {
            vec scores = sum_each((const vec *)batch->sums + at);
            store(batch->weights + at, logistic(scores, load(batch->weights + at), alpha, &loss));
        }
        store(total_loss, loss);
    }
    if (batch->freezes_outputs) update_inputs(batch, size);
    else FOR_STRIPS(d, width, WIDEST_PAIR, size, update_strip(batch, stride, d, width));
}

#endif

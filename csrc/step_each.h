/* The step in which each of an example's inputs meets each output, as in skip-gram. */
#ifndef W2V_STEP_EACH_H
#define W2V_STEP_EACH_H

#include "losses.h"
#include "strips.h"

enum {
    BLOCK = 6,                /* outputs handled together: 2 x 6 sums and their operands fill 16 registers */
    SLOTS = 8,                /* floats per input in a block's table */
    PAIR = 2 * SLOTS / LANES, /* vectors per two inputs in that table */
    BLOCKS = 8,               /* that go through each stage together, to hide its latency */
};

/* An example's inputs without the skipped one, in the form that the inner loops are quickest with. */
typedef struct {
    float *rows[W2V_MOST_INPUTS + 1]; /* the last is repeated, so that an odd one out can be scored twice */
    float rates[W2V_MOST_INPUTS];
    int count, is_damped;
} input_list;

/* Up to BLOCK outputs of an example, against all its inputs. */
typedef struct {
    vec table[W2V_MOST_INPUTS / 2 * PAIR]; /* [input][output]: the scores, and then the steps */
    const input_list *inputs;
    int first, count; /* of the batch's outputs */
} block;

INLINE void list_inputs(const w2v_example *example, input_list *list) {
    int count = example->input_count, is_damped = 0;
    _Pragma("GCC unroll 1") for (int i = 0; i < count; i++) {
        int at = i + (i >= example->skipped);
        list->rows[i] = list->rows[i + 1] = opaque(example->inputs[at]);
        is_damped |= (list->rates[i] = example->rates[at]) < 1;
    }
    list->count = count, list->is_damped = is_damped;
}

/* Makes n a constant, so that the compiler can keep a block in registers. */
#define WITH_CONSTANT(n, count, call)                                           \
    switch (count) {                                                            \
        CASE(n, BLOCK, 1, call) CASE(n, BLOCK, 2, call) CASE(n, BLOCK, 3, call) \
        CASE(n, BLOCK, 4, call) CASE(n, BLOCK, 5, call) CASE(n, BLOCK, 6, call) \
    }

INLINE void score_block(block *b, float *const *outputs, const int n, int size) {
    for (int i = 0, count = b->inputs->count; i < count; i += 2) {
        const float *one = b->inputs->rows[i], *two = b->inputs->rows[i + 1];
        vec sums[2 * SLOTS] = {0};
        for (int d = 0; d < size; d += LANES) {
            EACH(j, n) {
                vec output = in_register(load(outputs[j] + d));
                sums[j] += load(one + d) * output;
                sums[SLOTS + j] += load(two + d) * output;
            }
        }
        EACH(v, PAIR) b->table[i / 2 * PAIR + v] = sum_each(sums + v * LANES);
    }
}

INLINE void logistic_block(block *b, const float *weights, float alpha, vec *loss) {
    vec weight[PAIR];
    ivec input[PAIR]; /* 0 or 1: which of the two inputs a lane belongs to */
    EACH(v, PAIR) {
        ivec lane = lane_numbers() + v * LANES;
        weight[v] = keep((lane & (SLOTS - 1)) < b->count, load_eight_repeated(weights + v * LANES % SLOTS));
        input[v] = lane / SLOTS;
    }
    for (int i = 0, count = b->inputs->count; i < count; i += 2) {
        vec *cell = b->table + i / 2 * PAIR;
        EACH(v, PAIR) cell[v] = logistic(cell[v], keep(input[v] < count - i, weight[v]), alpha, loss);
    }
}

INLINE void offset_block(block *b, const float *offsets) {
    for (int i = 0; i < b->inputs->count; i += 2) {
        EACH(v, PAIR) b->table[i / 2 * PAIR + v] += load_eight_repeated(offsets + v * LANES % SLOTS);
    }
}

_Static_assert((int)BLOCK == W2V_RANKED, "a block of the hinge loss must be one run");

static float hinge_block(block *b, float weight, float alpha) {
    float *scores = (float *)b->table, loss = 0;
    for (int i = 0; i < b->inputs->count; i++) loss += hinge_steps(scores + i * SLOTS, b->count, alpha * weight);
    return weight * loss;
}

/* Both updates in one pass. Changes are added to memory, so a row that recurs gets all of them. */
INLINE void update_block(const block *b, float *const *outputs, const int n, int d, const int width,
                         const int is_damped) {
    float *const *input = b->inputs->rows, *const *end = input + b->inputs->count;
    const float *steps = (const float *)b->table, *rate = b->inputs->rates;
    vec old[BLOCK][2], change[BLOCK][2] = {0};
    EACH(j, n) EACH(w, width) old[j][w] = load(outputs[j] + d + w * LANES);
    for (; input < end; input++, rate++, steps += SLOTS) {
        float *row = *input + d;
        vec before[2], moved[2];
        EACH(w, width) moved[w] = before[w] = load(row + w * LANES);
        EACH(j, n) EACH(w, width) {
            moved[w] += steps[j] * old[j][w];
            change[j][w] += steps[j] * before[w];
        }
        if (is_damped && *rate == 0) continue;
        EACH(w, width) store(row + w * LANES, is_damped ? before[w] + *rate * (moved[w] - before[w]) : moved[w]);
    }
    EACH(j, n) EACH(w, width) add_to(outputs[j] + d + w * LANES, change[j][w]);
}

/* Between the strips it fetches rows, one at a time. Returns the first that it did not fetch. */
INLINE float *const *update_strips(const block *b, float *const *rows, const int n, int size, const int is_damped,
                                   float *const *coming, float *const *last_coming) {
    const int most = REGISTERS / 16;
    float *outputs[BLOCK];
    EACH(j, n) outputs[j] = rows[j];
    for (int d = 0; d < size; d += most * LANES) {
        if (coming < last_coming) fetch(*coming++, size);
        if (size - d > (most - 1) * LANES) update_block(b, outputs, n, d, most, is_damped);
        else update_block(b, outputs, n, d, 1, is_damped);
    }
    return coming;
}

static void step_each(const w2v_batch *batch, int size, float alpha, float *total_loss) {
    const w2v_example *example = batch->examples;
    float *const *coming = batch->coming, *const *last_coming = coming + batch->coming_count;
    vec loss = load(total_loss);
    for (int at = 0, end = example->output_count; at < batch->output_count;) {
        input_list lists[BLOCKS], *list = lists;
        block blocks[BLOCKS], *last = blocks;
        for (; last < blocks + BLOCKS && at < batch->output_count; at += last++->count) {
            int is_new = last == blocks || at == end;
            while (at == end) end += (++example)->output_count;
            if (is_new) list_inputs(example, list++);
            last->inputs = list - 1, last->first = at, last->count = end - at < BLOCK ? end - at : BLOCK;
            WITH_CONSTANT(n, last->count, score_block(last, batch->outputs + at, n, size));
        }
        if (batch->offsets) {
            for (block *b = blocks; b < last; b++) offset_block(b, batch->offsets + b->first);
        }
        if (batch->ranks) {
            for (block *b = blocks; b < last; b++)
                loss += keep(lane_numbers() == 0, splat(hinge_block(b, batch->weights[b->first], alpha)));
        } else {
            for (block *b = blocks; b < last; b++) logistic_block(b, batch->weights + b->first, alpha, &loss);
        }
        for (block *b = blocks; b < last; b++) {
            float *const *outputs = batch->outputs + b->first;
            if (b->inputs->is_damped)
                WITH_CONSTANT(n, b->count, coming = update_strips(b, outputs, n, size, 1, coming, last_coming))
            else
                WITH_CONSTANT(n, b->count, coming = update_strips(b, outputs, n, size, 0, coming, last_coming))
        }
    }
    store(total_loss, loss);
}

#endif

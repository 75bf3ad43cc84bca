/* Compiled once per instruction set, with KERNEL set to the name of the table. See kernel.h. */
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

/* The step along each score, for these weights. With z = score for the label 1 and -score for the label 0, the
   loss is log(1 + exp(-z)), and its slope is sigmoid(-z). Both come from exp(-|z|), which cannot overflow. */
INLINE vec logistic(vec score, vec weight, float alpha, vec *loss) {
    vec z = (vec)((ivec)score ^ ((ivec)weight & INT32_MIN)), size = absolute(score), e = exp_negative(size);
    *loss += absolute(weight) * (0.5f * (size - z) + log_one_plus(e));
    return weight * choose(z > 0.0f, e * alpha, splat(alpha)) / (1.0f + e);
}

/* The ranking loss of scores[0] against each of the others: max(0, 1 - scores[0] + scores[i]). */
static inline float hinge_steps(float *scores, int count, float alpha) {
    float least = scores[0] - 1, loss = 0;
    int violations = 0;
    for (int i = 1; i < count; i++) {
        float excess = scores[i] - least;
        int violates = excess > 0;
        loss += violates * excess, violations += violates;
        scores[i] = violates * -alpha;
    }
    scores[0] = violations * alpha;
    return loss;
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
    int stride = (size + W2V_LINE - 1) / W2V_LINE * W2V_LINE;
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

enum { CELLS = 4, CELLS_AHEAD = 8 };

/* Scores CELLS cells, and then updates them. Row i is a word's, and row CELLS + i its context's. */
INLINE float fit_cells(float *const *rows, const w2v_cell *cells, int size, int tail, float alpha) {
    vec sums[4 * CELLS] = {0};
    for (int d = 0; d < size; d += LANES) {
        UNROLL for (int i = 0; i < CELLS; i++) {
            vec word = load(rows[i] + d), context = load(rows[CELLS + i] + d);
            sums[i] += context * context; /* a row's gradient is a multiple of the other row */
            sums[CELLS + i] += word * word;
            sums[2 * CELLS + i] += word * context;
        }
    }
    float totals[4 * CELLS], steps[4 * CELLS] = {0}, squares[4 * CELLS] = {0}, loss = 0;
    UNROLL for (int v = 0; v < 4 * CELLS; v += LANES) store(totals + v, sum_each(sums + v));
    UNROLL for (int i = 0; i < CELLS; i++) {
        float error = totals[2 * CELLS + i] + rows[i][tail + W2V_BIAS] + rows[CELLS + i][tail + W2V_BIAS] -
                      cells[i].target;
        float step = -alpha * cells[i].weight * error;
        loss += 0.5f * cells[i].weight * error * error;
        UNROLL for (int r = i; r < 2 * CELLS; r += CELLS) {
            steps[r] = steps[2 * CELLS + r] = step;
            squares[r] = rows[r][tail + W2V_SQUARES] += step * step * totals[r] * (1.0f / size);
            squares[2 * CELLS + r] = rows[r][tail + W2V_BIAS_SQUARES] += step * step;
        }
    }
    UNROLL for (int v = 0; v < 4 * CELLS; v += LANES)
        store(steps + v, load(steps + v) * inverse_root(1.0f + load(squares + v)));
    UNROLL for (int i = 0; i < CELLS; i++) {
        for (int d = 0; d < size; d += LANES) {
            vec word = load(rows[i] + d), context = load(rows[CELLS + i] + d);
            store(rows[i] + d, word + steps[i] * context);
            store(rows[CELLS + i] + d, context + steps[CELLS + i] * word);
        }
        UNROLL for (int r = i; r < 2 * CELLS; r += CELLS) rows[r][tail + W2V_BIAS] += steps[2 * CELLS + r];
    }
    return loss;
}

static void fit(float *words, float *contexts, const w2v_cell *cells, int count, int size, float alpha,
                float *loss) {
    int64_t tail = (size + W2V_LINE - 1) / W2V_LINE * W2V_LINE, width = tail + W2V_LINE;
    for (int at = 0; at < count; at += CELLS) {
        float *rows[2 * CELLS];
        w2v_cell group[CELLS];
        UNROLL for (int i = 0; i < CELLS; i++) {
            w2v_cell later = cells[at + i + CELLS_AHEAD < count ? at + i + CELLS_AHEAD : at];
            group[i] = at + i < count ? cells[at + i] : (w2v_cell){cells[at].word, cells[at].context, 0, 0};
            rows[i] = words + group[i].word * width, rows[CELLS + i] = contexts + group[i].context * width;
            fetch(words + later.word * width, width);
            fetch(contexts + later.context * width, width);
        }
        *loss += fit_cells(rows, group, size, tail, alpha);
    }
}

INLINE float damping(int copies, float corrected) { return copies > 2 ? 1 / (1 + (copies - 2) * corrected) : 1; }

static void exchange(float *shared, float *local, float *base, int size, int copies, float corrected, float take) {
    float give = damping(copies, corrected);
    for (int d = 0; d < size; d += LANES) {
        vec mine = load(local + d), merged = load(shared + d) - give * (load(base + d) - mine);
        mine -= take * (mine - merged); /* subtracting a zero keeps even the sign of a frozen -0 */
        store(shared + d, merged);
        store(local + d, mine);
        store(base + d, mine);
    }
}

static void merge(float *merged, const float *base, float *const *versions, int count, int size,
                  float corrected) {
    vec squares[LANES] = {0}; /* of each change, and of their sum */
    for (int d = 0; d < size; d += LANES) {
        vec start = load(base + d), sum = {0};
        for (int i = 0; i < count; i++) {
            vec change = load(versions[i] + d) - start;
            sum += change, squares[0] += change * change;
        }
        squares[1] += sum * sum;
    }
    vec totals = sum_each(squares);
    float scale = totals[0] < totals[1] ? totals[0] / totals[1] : 1, least = damping(count, corrected);
    if (scale < least) scale = least;
    for (int d = 0; d < size; d += LANES) {
        vec start = load(base + d), sum = {0};
        for (int i = 0; i < count; i++) sum += start - load(versions[i] + d);
        store(merged + d, start - scale * sum);
    }
}

static float squared_length(const void *row, int size) {
    typedef float loose_float __attribute__((aligned(1), may_alias));
    const loose_float *values = row;
    vec sums[LANES] = {0};
    int d = 0;
    for (; d + LANES <= size; d += LANES) sums[0] += load(values + d) * load(values + d);
    float sum = sum_each(sums)[0];
    for (; d < size; d++) sum += values[d] * values[d];
    return sum;
}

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

#include "dense.h"

const w2v_kernel KERNEL = {
    TARGET_NAME, step_mean, step_each, fetch, pool, spread, fit, exchange, merge, squared_length, first_above,
    dot, combine, drop, logistic_steps, hinge_steps,
};

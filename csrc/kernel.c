/* Compiled once per instruction set, with KERNEL set to the name of the table. See kernel.h. */
#include "kernel.h"

#include "lanes.h"

enum {
    BLOCK = 6,                /* outputs handled together: 2 x 6 sums and their operands fill 16 registers */
    SLOTS = 8,                /* floats per input in a block's table */
    PAIR = 2 * SLOTS / LANES, /* vectors per two inputs in that table */
    BATCH = 8,                /* blocks that go through each stage together, to hide its latency */
};

/* Up to BLOCK outputs, against the range of inputs that they have labels for. */
typedef struct {
    vec table[W2V_MAX_INPUTS / 2 * PAIR]; /* [input][output]: the scores, and then the gradients */
    ivec pull[PAIR], push[PAIR];          /* the masks, laid out like two inputs: bit i serves i and i + 1 */
    float *const *inputs, *const *outputs;
    int input_count, output_count;
} block;

/* Makes n a constant, so that the compiler can keep a block in registers. */
#define WITH_CONSTANT(n, count, call)               \
    switch (count) {                                \
        case 1: { const int n = 1; call; break; }   \
        case 2: { const int n = 2; call; break; }   \
        case 3: { const int n = 3; call; break; }   \
        case 4: { const int n = 4; call; break; }   \
        case 5: { const int n = 5; call; break; }   \
        default: { const int n = BLOCK; call; }     \
    }

/* Covers a row with strips [d, d + width * LANES), as wide as `most` (1 or 2) allows. */
#define FOR_STRIPS(d, width, most, size, call)                                            \
    for (int d = 0; d < size;) {                                                          \
        if (most == 2 && size - d > LANES) { const int width = 2; call; d += 2 * LANES; } \
        else { const int width = 1; call; d += LANES; }                                   \
    }

/* The same in strips of up to 8 vectors. A loop over a window's rows ends where the CPU cannot predict, so
   it should run as seldom as possible. */
#define FOR_WIDE_STRIPS(d, width, size, call)                            \
    for (int d = 0; d < size; d += 8 * LANES) {                          \
        int left = (size - d + LANES - 1) / LANES;                       \
        if (left >= 8) { const int width = 8; call; }                    \
        else if (left == 7) { const int width = 7; call; }               \
        else WITH_CONSTANT(width, left, call);                           \
    }

INLINE void lay_out(const uint32_t *masks, const int n, uint32_t present, int first, ivec *lanes) {
    UNROLL for (int v = 0; v < PAIR; v++) {
        ivec part = {0}, shift;
        UNROLL for (int lane = 0; lane < LANES; lane++) {
            int slot = v * LANES + lane;
            if (slot % SLOTS < n) part[lane] = masks[slot % SLOTS];
            shift[lane] = slot / SLOTS;
        }
        lanes[v] = (part & (int32_t)present) >> first >> shift;
    }
}

INLINE void score(block *b, float *const *inputs, int count, const w2v_outputs *outputs, int at,
                  const int n, int size) {
    uint32_t present = (1u << count) - 1, labelled = 0;
    UNROLL for (int j = at; j < at + n; j++) labelled |= (outputs->pull[j] | outputs->push[j]) & present;
    int first = labelled ? __builtin_ctz(labelled) : 0, m = labelled ? 32 - __builtin_clz(labelled) - first : 0;
    lay_out(outputs->pull + at, n, present, first, b->pull);
    lay_out(outputs->push + at, n, present, first, b->push);
    b->inputs = inputs + first, b->input_count = m;
    b->outputs = outputs->rows + at, b->output_count = n;

    for (int i = 0; i < m; i += 2) {
        const float *one = b->inputs[i], *two = b->inputs[i + (i + 1 < m)]; /* a spare has no labels */
        vec sums[2 * SLOTS] = {0};
        for (int d = 0; d < size; d += LANES) {
            UNROLL for (int j = 0; j < n; j++) {
                vec output = in_register(load(b->outputs[j] + d));
                sums[j] += load(one + d) * output;
                sums[SLOTS + j] += load(two + d) * output;
            }
        }
        UNROLL for (int v = 0; v < PAIR; v++) b->table[i / 2 * PAIR + v] = sum_each(sums + v * LANES);
    }
}

/* With z = score for label 1 and -score for label 0, the loss is log(1 + exp(-z)), and it falls along the
   score at the rate +-sigmoid(-z). Both come from exp(-|z|), which cannot overflow. */
INLINE vec logistic(block *b, float alpha, vec loss) {
    for (int i = 0; i < b->input_count; i += 2) {
        UNROLL for (int v = 0; v < PAIR; v++) {
            vec *cell = &b->table[i / 2 * PAIR + v];
            ivec labelled = ((b->pull[v] | b->push[v]) & (1 << i)) != 0;
            ivec flip = (ivec)((uvec)b->push[v] >> i << 31);
            vec z = (vec)((ivec)*cell ^ flip), size = absolute(*cell), e = exp_negative(size);
            vec miss = choose(z > 0.0f, e * alpha, splat(alpha)) / (1.0f + e);
            *cell = keep(labelled, (vec)((ivec)miss ^ flip));
            loss += keep(labelled, 0.5f * (size - z) + log_one_plus(e));
        }
    }
    return loss;
}

/* Both updates in one pass. Changes are added to memory, so a row that recurs gets all of them. */
INLINE void update(const block *b, const int n, int d, const int width, float *const *ahead) {
    float *const *inputs = b->inputs, *const *end = inputs + b->input_count, *outputs[BLOCK];
    const float *gradients = (const float *)b->table;
    vec old[BLOCK][2], change[BLOCK][2] = {0};
    UNROLL for (int j = 0; j < n; j++) {
        outputs[j] = b->outputs[j] + d;
        UNROLL for (int w = 0; w < width; w++) {
            old[j][w] = load(outputs[j] + w * LANES);
            if ((d + w * LANES) % W2V_LINE == 0) __builtin_prefetch(ahead[j] + d + w * LANES, 1);
        }
    }
    for (; inputs < end; inputs++, gradients += SLOTS) {
        float *row = *inputs + d;
        vec input[2], moved[2];
        UNROLL for (int w = 0; w < width; w++) moved[w] = input[w] = load(row + w * LANES);
        UNROLL for (int j = 0; j < n; j++) {
            UNROLL for (int w = 0; w < width; w++) {
                moved[w] += gradients[j] * old[j][w];
                change[j][w] += gradients[j] * input[w];
            }
        }
        UNROLL for (int w = 0; w < width; w++) store(row + w * LANES, moved[w]);
    }
    UNROLL for (int j = 0; j < n; j++) {
        UNROLL for (int w = 0; w < width; w++) add_to(outputs[j] + w * LANES, change[j][w]);
    }
}

static void fetch(const float *row, int size) {
    for (int d = 0; d < size; d += W2V_LINE) __builtin_prefetch(row + d, 1);
}

static void step(float *const *inputs, int count, const w2v_outputs *outputs, const w2v_outputs *next,
                 int size, float alpha, float *total_loss) {
    vec loss = load(total_loss);
    int fetched = 0;
    for (int at = 0; at < outputs->count;) {
        block blocks[BATCH], *end = blocks;
        for (; end < blocks + BATCH && at < outputs->count; at += BLOCK, end++)
            WITH_CONSTANT(n, outputs->count - at, score(end, inputs, count, outputs, at, n, size));
        for (block *b = blocks; b < end; b++) loss = logistic(b, alpha, loss);
        for (block *b = blocks; b < end; b++) {
            float *const *ahead = b->outputs; /* if nothing is left to fetch, these cost nothing */
            if (fetched + b->output_count <= next->count) {
                ahead = next->rows + fetched;
                fetched += b->output_count;
            }
            WITH_CONSTANT(n, b->output_count,
                          FOR_STRIPS(d, width, REGISTERS / 16, size, update(b, n, d, width, ahead)));
        }
    }
    for (; fetched < next->count; fetched++) fetch(next->rows[fetched], size);
    store(total_loss, loss);
}

INLINE void pool_strip(float *const *rows, int count, int d, const int width, float *mean, float *copy) {
    vec sums[8] = {0};
    for (int i = 0; i < count; i++) {
        UNROLL for (int w = 0; w < width; w++) sums[w] += load(rows[i] + d + w * LANES);
    }
    UNROLL for (int w = 0; w < width; w++) {
        store(mean + d + w * LANES, sums[w] * (1.0f / count));
        store(copy + d + w * LANES, sums[w] * (1.0f / count));
    }
}

static void pool(float *const *rows, int count, int size, float *mean, float *copy) {
    FOR_WIDE_STRIPS(d, width, size, pool_strip(rows, count, d, width, mean, copy));
}

INLINE void spread_strip(float *const *rows, const float *rates, int count, int d, const int width,
                         const float *after, const float *before) {
    vec change[8];
    UNROLL for (int w = 0; w < width; w++) change[w] = load(after + d + w * LANES) - load(before + d + w * LANES);
    for (int i = 0; i < count; i++) {
        float *row = rows[i] + d, rate = rates[i];
        UNROLL for (int w = 0; w < width; w++) add_to(row + w * LANES, rate * change[w]);
    }
}

static void spread(float *const *rows, const float *rates, int count, int size, const float *after,
                   const float *before) {
    FOR_WIDE_STRIPS(d, width, size, spread_strip(rows, rates, count, d, width, after, before));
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

static void merge(float *shared, float *local, float *base, int size, float give, float take) {
    for (int d = 0; d < size; d += LANES) {
        vec mine = load(local + d), merged = load(shared + d) - give * (load(base + d) - mine);
        mine -= take * (mine - merged); /* subtracting a zero keeps even the sign of a frozen -0 */
        store(shared + d, merged);
        store(local + d, mine);
        store(base + d, mine);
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

const w2v_kernel KERNEL = {TARGET_NAME, step, fetch, pool, spread, fit, merge, squared_length, first_above};

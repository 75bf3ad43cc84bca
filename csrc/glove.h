/* GloVe's step: AdaGrad on the cells of a table of co-occurrences. */
#ifndef W2V_GLOVE_H
#define W2V_GLOVE_H

#include "strips.h"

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
    int64_t tail = padded(size), width = tail + W2V_LINE;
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

#endif

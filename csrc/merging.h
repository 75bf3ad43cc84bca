/* Merging workers' copies of a row. engine/merging.py derives the rule. */
#ifndef W2V_MERGING_H
#define W2V_MERGING_H

#include "kernel.h"
#include "lanes.h"

static void exchange(float *shared, float *local, float *base, int size, int copies, float corrected, float take) {
    float give = w2v_damping(copies, corrected);
    for (int d = 0; d < size; d += LANES) {
        vec mine = load(local + d), merged = load(shared + d) - give * (load(base + d) - mine);
        mine -= take * (mine - merged); /* subtracting a zero keeps even the sign of a frozen -0 */
        store(shared + d, merged);
        store(local + d, mine);
        store(base + d, mine);
    }
}

static void merge(float *merged, const float *base, float *const *versions, int count, int size,
                  float least, float gain) {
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
    float scale = gain * totals[0] < totals[1] ? gain * totals[0] / totals[1] : 1;
    if (scale < least) scale = least;
    for (int d = 0; d < size; d += LANES) {
        vec start = load(base + d), sum = {0};
        for (int i = 0; i < count; i++) sum += start - load(versions[i] + d);
        store(merged + d, start - scale * sum);
    }
}

#endif

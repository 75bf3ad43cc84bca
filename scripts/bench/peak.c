/* Prints one core's peak rate in GFLOP/s: twelve independent chains of multiply-adds, on registers alone. */
#include <stdio.h>
#include <time.h>

#include "lanes.h"

enum { CHAINS = 12, STEPS = 200000000 };

int main(int count, char **arguments) {
    vec sums[CHAINS], factor = splat(0.5f * count), term = splat(count);
    UNROLL for (int i = 0; i < CHAINS; i++) sums[i] = splat(i + count);
    clock_t start = clock();
    for (int step = 0; step < STEPS; step++) {
        UNROLL for (int i = 0; i < CHAINS; i++) sums[i] = in_register(sums[i] * factor + term);
    }
    double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    UNROLL for (int i = 1; i < CHAINS; i++) sums[0] += sums[i];
    printf("%f %f\n", 2.0 * LANES * CHAINS * STEPS / seconds / 1e9, sums[0][0]);
}

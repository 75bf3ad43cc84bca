/* The vector arithmetic of w2v. kernel.c is compiled once per instruction set, into one table each. */
#ifndef W2V_KERNEL_H
#define W2V_KERNEL_H

#include <stdint.h>

enum {
    W2V_LINE = 16,       /* floats in a cache line: training rows start on one, and are padded with zeros */
    W2V_MAX_INPUTS = 16, /* input rows in one step */
};

/* The output side of a step. Bit i of pull[j] gives input i the label 1 for row j, and bit i of push[j]
   the label 0. With neither bit, that pair is left alone. */
typedef struct {
    float **rows;
    uint32_t *pull, *push;
    int count;
} w2v_outputs;

/* A GloVe cell asks for word . context + their biases = target. */
typedef struct {
    int32_t word, context;
    float target, weight;
} w2v_cell;

/* AdaGrad's sums of squares, less 1: one for the whole vector, and one for the bias. */
enum { W2V_BIAS, W2V_SQUARES, W2V_BIAS_SQUARES };

typedef struct {
    const char *name;

    /* One gradient step of logistic loss on every labelled pair, in place on both sides. The pairs'
       losses are added into loss[0..W2V_LINE). The rows of `next` are fetched into the cache meanwhile. */
    void (*step)(float *const *inputs, int count, const w2v_outputs *outputs, const w2v_outputs *next,
                 int size, float alpha, float *loss);

    /* Starts fetching a row that is about to be written. */
    void (*fetch)(const float *row, int size);

    /* mean = copy = the mean of the rows. */
    void (*pool)(float *const *rows, int count, int size, float *mean, float *copy);

    /* Adds rates[i] * (after - before) to each row. */
    void (*spread)(float *const *rows, const float *rates, int count, int size, const float *after,
                   const float *before);

    /* One AdaGrad step of GloVe's loss for each cell, in place. The losses are added into *loss.
       After its padding, a row has one more line, with the fields below. */
    void (*fit)(float *words, float *contexts, const w2v_cell *cells, int count, int size, float alpha,
                float *loss);

    /* shared += give * (local - base); then local += take * (shared - local); then base = local. */
    void (*merge)(float *shared, float *local, float *base, int size, float give, float take);

    /* The sum of squares of floats at any address, without padding. */
    float (*squared_length)(const void *row, int size);

    /* The first i in [start, end) with values[i] > least, or else end. */
    int (*first_above)(const float *values, int start, int end, float least);
} w2v_kernel;

/* Fills `found` with the kernels that this CPU can run, best first, and returns their number (1 to 3). */
int w2v_usable_kernels(const w2v_kernel **found);

#endif

/* The vector arithmetic of w2v. kernel.c is compiled once per instruction set, into one table each. */
#ifndef W2V_KERNEL_H
#define W2V_KERNEL_H

#include <stdint.h>

enum {
    W2V_LINE = 16,        /* floats in a cache line: training rows start on one, and are padded with zeros */
    W2V_MOST_INPUTS = 16, /* of one example of `step_each` */
    W2V_RANKED = 6,       /* outputs in a run of the hinge loss: a target, and those that it must outscore */
};

/* One training example: input rows that are scored against output rows. */
typedef struct {
    float *const *inputs;
    const float *rates; /* the share of its change that each input receives, up to 1; at 0 it is not written */
    int input_count;
    int skipped;      /* inputs[skipped] and rates[skipped] are passed over, and not counted */
    int output_count; /* they follow the previous example's in the batch */
} w2v_example;

/* The examples of one step. `weights` and `sums` need room for W2V_LINE more outputs than there are. */
typedef struct {
    w2v_example *examples;
    float **outputs;
    float *weights; /* of each output's loss: above 0 for the label 1, and below for the label 0 */
    float **coming; /* rows to fetch into the cache meanwhile */
    int example_count, output_count, coming_count;
    float *means; /* scratch for `step_mean`: a row for each example */
    float *sums;  /* and a cache line for each output */
    int freezes_outputs; /* for inference: `step_mean` then only reads them */
    float *offsets;      /* unless NULL, one to add to each output's score */
    int ranks; /* the loss is the hinge, on runs of an example's outputs; each has the weight of its first */
} w2v_batch;

/* A GloVe cell asks for word . context + their biases = target. */
typedef struct {
    int32_t word, context;
    float target, weight;
} w2v_cell;

/* AdaGrad's sums of squares, less 1: one for the whole vector, and one for the bias. */
enum { W2V_BIAS, W2V_SQUARES, W2V_BIAS_SQUARES };

/* The scale of the summed changes of a row's copies, each of which `corrected` that share of its error. */
static inline float w2v_damping(int copies, float corrected) {
    return copies > 2 ? 1 / (1 + (copies - 2) * corrected) : 1;
}

typedef struct {
    const char *name;

    /* One gradient step of the loss, in which the mean of an example's inputs meets each of its outputs.
       Every example is scored, and then all rows are updated in place. Each input gets the mean's whole change.
       The weighted losses are added into loss[0..W2V_LINE), and `weights` is overwritten. */
    void (*step_mean)(const w2v_batch *batch, int size, float alpha, float *loss);

    /* The same, but each input by itself meets each output. Up to 48 outputs are scored before any update. */
    void (*step_each)(const w2v_batch *batch, int size, float alpha, float *loss);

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

    /* The two forms of the merge rule. engine/merging.py derives it, and explains `corrected` and `take`.
       In the first, one of several lasting copies hands in its change since `base`, which then follows it. */
    void (*exchange)(float *shared, float *local, float *base, int size, int copies, float corrected, float take);

    /* In the second, all the versions of a row that began as `base` become `merged`, which may be any of them.
       Their changes d are added up, and scaled by gain * sum |d|^2 / |sum d|^2, held between `least` and 1. */
    void (*merge)(float *merged, const float *base, float *const *versions, int count, int size,
                  float least, float gain);

    /* The sum of squares of floats at any address, without padding. */
    float (*squared_length)(const void *row, int size);

    /* The first i in [start, end) with values[i] > least, or else end. */
    int (*first_above)(const float *values, int start, int end, float least);

    /* The rest take floats at any address, without padding. */
    float (*dot)(const float *a, const float *b, int size);

    /* row = kept * row + scale * other. The two must not overlap. */
    void (*combine)(float *row, float kept, const float *other, float scale, int size);

    /* Dropout: `values`, with a `share` of them zeroed and the rest scaled up. A seed always picks the same places. */
    void (*drop)(float *kept, const float *values, int64_t count, float share, uint32_t seed);

    /* The losses of the steps above, for scores that were computed elsewhere. Each replaces the scores by
       -alpha times the loss's gradient, and returns the loss. The hinge ranks scores[0] above the others. */
    float (*logistic_steps)(float *scores, const float *weights, int count, float alpha);
    float (*hinge_steps)(float *scores, int count, float alpha);
} w2v_kernel;

/* Fills `found` with the kernels that this CPU can run, best first, and returns their number (1 to 3). */
int w2v_usable_kernels(const w2v_kernel **found);

#endif

/* From scores to the steps along them: the logistic loss and the hinge. */
#ifndef W2V_LOSSES_H
#define W2V_LOSSES_H

#include "lanes.h"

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

#endif

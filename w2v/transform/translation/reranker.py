"""Learns what each feature is worth: a softmax over a word's candidates and "none of these"."""

import numpy as np

from w2v.arrays import Doubles, Mask

MOST_STEPS = 30  # of Newton's method, which usually needs under ten
LEAST_GAIN = 0.01  # in the log likelihood of all words together
PRIOR_STRENGTH = 0.02  # a normal prior with a standard deviation of 7, a third of the score's prior weight


def probabilities(features: Doubles, valid: Mask, weights: Doubles) -> Doubles:
    """From features[word, option, feature], the probability that each option is right."""
    logits = np.where(valid, features @ weights, -np.inf)
    odds: Doubles = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def fit_weights(features: Doubles, valid: Mask, right: Mask, prior: Doubles) -> Doubles:
    """Maximises the log of the total probability of each word's right options, near `prior`."""

    def loss(weights: Doubles) -> float:
        total = (probabilities(features, valid, weights) * right).sum(axis=1)
        return float(PRIOR_STRENGTH / 2 * np.sum((weights - prior) ** 2) - np.log(total + 1e-300).sum())

    flat = features.reshape(-1, len(prior))
    weights, current = prior, loss(prior)
    for _ in range(MOST_STEPS):
        predicted, wanted = probabilities(features, valid, weights), probabilities(features, right, weights)
        expected = np.einsum("wo,wof->wf", predicted, features)
        gradient = (predicted - wanted).ravel() @ flat + PRIOR_STRENGTH * (weights - prior)
        hessian = (flat.T * predicted.ravel()) @ flat - expected.T @ expected
        step = np.linalg.solve(hessian + PRIOR_STRENGTH * np.eye(len(prior)), gradient)
        while (lower := loss(weights - step)) > current and np.abs(step).max() > 1e-9:  # Newton can overshoot
            step /= 2
        weights, gain, current = weights - step, current - lower, lower
        if gain < LEAST_GAIN:
            break
    return weights

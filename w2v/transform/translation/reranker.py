"""Learns what each kind of evidence is worth: a softmax over a word's candidates and "none of these"."""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

STEPS = 30
PRIOR_STRENGTH = 0.02


def chances(evidence: Values, valid: NDArray[np.bool_], weights: Values) -> Values:
    """evidence[word, option, kind] -> the chance that each option is right."""
    logits = np.where(valid, evidence @ weights, -np.inf)
    odds: Values = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def fit_weights(
    evidence: Values, valid: NDArray[np.bool_], right: NDArray[np.bool_], prior: Values
) -> Values:
    """Maximises the log of the total chance of each word's right options, with a pull towards `prior`."""

    def cost(weights: Values) -> float:
        total = (chances(evidence, valid, weights) * right).sum(axis=1)
        return float(PRIOR_STRENGTH / 2 * np.sum((weights - prior) ** 2) - np.log(total + 1e-300).sum())

    weights, current = prior, cost(prior)
    for _ in range(STEPS):
        predicted, wanted = chances(evidence, valid, weights), chances(evidence, right, weights)
        expected = np.einsum("wo,wok->wk", predicted, evidence)
        flat = evidence.reshape(-1, len(prior))
        slope = (predicted - wanted).ravel() @ flat + PRIOR_STRENGTH * (weights - prior)
        curvature = (flat.T * predicted.ravel()) @ flat - expected.T @ expected
        step = np.linalg.solve(curvature + PRIOR_STRENGTH * np.eye(len(prior)), slope)
        while (lower := cost(weights - step)) > current and np.abs(step).max() > 1e-9:  # Newton can overshoot
            step /= 2
        weights, gain, current = weights - step, current - lower, lower
        if gain < 0.01:
            break
    return weights

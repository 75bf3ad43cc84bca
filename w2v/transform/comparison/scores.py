"""How far each word moved, how far noise alone would move it, and how sure that is."""

from typing import NamedTuple

import numpy as np

from w2v.arrays import Doubles, Floats, Numbers, slices
from w2v.intervals import student_t
from w2v.parallel import one_blas_thread, ordered_map
from w2v.transform.comparison.alignment import BLOCK_WORDS, Side

PEERS = 1000  # words of like frequency. Their median is good to 0.5% when they scatter by a tenth
NORMAL_MAD = 0.6745  # the median absolute deviation of the standard normal distribution
ROUNDING = 1e-5  # cosine distances below this are float32's errors


class Scores(NamedTuple):
    """An entry for each shared word."""

    distances: Doubles  # 1 - cosine, the mean over all pairs of a run from each side
    expected: Doubles  # the distance that it would have if it had not changed
    margins: Doubles | None  # half the interval around distances - expected; None with one run on a side


class Measured(NamedTuple):
    between: Floats  # the mean distance between runs of different sides
    within: Floats  # that between runs of one side; both sides count alike
    variance: Floats  # of `between`


def score(first: Side, second: Side, shared: Numbers) -> Scores:
    """`shared` has each word's row on both sides, by falling frequency."""
    has_spread = min(len(first.runs), len(second.runs)) > 1

    def measure(words: slice) -> Measured:
        rows_a, rows_b = shared[words].T
        a, b = first.normalised(rows_a), second.normalised(rows_b)
        across = _distances(a, b)
        between = across.mean(axis=(1, 2))
        if not has_spread:  # all that is then known of a word's noise is its frequency
            return Measured(between, np.ones_like(between), np.zeros_like(between))
        variance = _variance(across.mean(axis=2)) + _variance(across.mean(axis=1))
        return Measured(between, np.maximum((_within(a) + _within(b)) / 2, ROUNDING), variance)

    with one_blas_thread():
        blocks = list(ordered_map(measure, slices(len(shared), BLOCK_WORDS)))
    between, within, variance = (np.concatenate(each, dtype=np.float64) for each in zip(*blocks, strict=True))

    # Even an unchanged word lies farther from the other side than from its own, since a side's runs share
    # the accidents of one text. Most words do not change, so its peers show by what factor, and how much
    # that varies: an empirical null (Efron, 2004).
    ratios = between / within
    typical = _median_of_peers(ratios)
    expected = typical * within
    if not has_spread:
        return Scores(between, expected, None)
    scatter = within * _median_of_peers(np.abs(ratios - typical)) / NORMAL_MAD
    degrees = len(first.runs) + len(second.runs) - 2
    return Scores(between, expected, student_t(degrees) * np.sqrt(variance + scatter**2) + ROUNDING)


def _distances(a: Floats, b: Floats) -> Floats:
    """[word, run of a, run of b]"""
    return np.asarray(np.maximum(1 - a @ b.transpose(0, 2, 1), 0))


def _within(runs: Floats) -> Floats:
    count = runs.shape[1]
    return np.asarray(_distances(runs, runs).sum(axis=(1, 2)) / (count * (count - 1)))


def _variance(by_run: Floats) -> Floats:
    """What one side adds to the variance of a word's distance. `intervals.margins` explains 1 + 1/n."""
    return np.asarray(by_run.var(axis=1, ddof=1) * (1 + 1 / by_run.shape[1]))


def _median_of_peers(values: Doubles) -> Doubles:
    bands = np.array_split(values, max(len(values) // PEERS, 1))
    return np.concatenate([np.full(len(band), np.median(band)) for band in bands])

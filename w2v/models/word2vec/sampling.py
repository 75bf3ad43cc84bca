"""What training will draw from a corpus: the surviving tokens, the windows and the negatives."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Numbers
from w2v.corpus.prepare import Prepared
from w2v.errors import InputError, option
from w2v.limits import MAX_WINDOW
from w2v.models.word2vec.settings import Settings

LONGEST_MARGIN = 100_000  # ids; it bounds the work where hardly any token survives subsampling


@dataclass(frozen=True)
class Sampling:
    keep: Doubles  # the probability that a token of each word survives subsampling
    noise: Doubles  # that a negative is this word
    survivors: Doubles  # each word's expected tokens in an epoch
    radius: int  # the greatest
    shrinks: bool
    looks_left: bool
    looks_right: bool
    contexts: float  # the expected number of context words in a window
    margin: int  # ids on each side of a chunk that its windows may reach

    @classmethod
    def of(cls, corpus: Prepared, settings: Settings) -> Self:
        counts = corpus.counts
        if settings.read_vocab is not None and corpus.vocabulary.counts[1:].any():
            counts = np.append(0, corpus.vocabulary.counts[1:])
        keep = keep_probabilities(counts, settings.sample)
        survivors = corpus.counts * keep
        looks_left, looks_right = settings.direction != "right", settings.direction != "left"
        shrinks, survival = settings.window_shape == "shrink", survivors.sum() / corpus.counts.sum()
        if settings.window_shape == "line":
            radius, line_length = _line_lengths(corpus)
            one_side, margin = survival * (line_length - 1) / 2, radius
        else:
            radius = settings.window
            one_side = _expected_reach(radius, shrinks, corpus.counts.sum() / corpus.lines * survival)
            # Enough ids that a whole window of them all but surely survives subsampling.
            margin = min(math.ceil((2 * radius + 8) * corpus.ids.length / survivors.sum()), LONGEST_MARGIN)
        contexts = max(float(one_side) * (looks_left + looks_right), 1)
        noise = noise_distribution(counts, settings.ns_exponent)
        return cls(keep, noise, survivors, radius, shrinks, looks_left, looks_right, contexts, margin)

    @cached_property
    def thresholds(self) -> NDArray[np.uint32]:
        """`keep` times 2^31, and 0 for the line end. The last serves all later words, which are always kept,
        so that the table stays in the cache."""
        keep = np.append(0, self.keep[1:])
        subsampled = keep[: np.flatnonzero(keep < 1)[-1] + 1]
        return np.asarray(np.append(subsampled, 1) * 2**31, np.uint32)


def keep_probabilities(counts: Numbers, sample: float) -> Doubles:
    """The probability that a token survives subsampling: sqrt(q) + q, where q = sample / the word's share."""
    if not sample:
        return np.ones(len(counts))
    # However short the text, a word that occurs once is not frequent.
    q = max(sample * counts.sum(dtype=np.float64), 1) / np.maximum(counts, 1)
    probabilities: Doubles = np.minimum(np.sqrt(q) + q, 1)
    return probabilities


def noise_distribution(counts: Numbers, exponent: float) -> Doubles:
    """The probability that a word is drawn as a negative. One that does not occur is never drawn."""
    weights: Doubles = np.maximum(counts, 1.0) ** exponent * (counts > 0)
    weights /= weights.sum()
    return weights


def _expected_reach(radius: int, shrinks: bool, line_length: float) -> float:
    """The context words on one side of a centre, if all lines were of the mean length."""
    distances = np.arange(1, radius + 1)
    within_radius = 1 - (distances - 1) / radius if shrinks else 1
    within_line = np.maximum(1 - distances / line_length, 0)
    return float(np.sum(within_radius * within_line))


def _line_lengths(corpus: Prepared) -> tuple[int, float]:
    """The longest line, and the mean length of the line that a token is on."""
    longest, squares = 0, 0.0
    for lengths in corpus.ids.line_lengths():
        longest, squares = max(longest, int(lengths.max(initial=0))), squares + np.sum(lengths**2.0)
    if longest > MAX_WINDOW:
        raise InputError(
            f"a line has {longest:,} words; "
            f"with {option('window_shape', 'line')}, the limit is {MAX_WINDOW:,}"
        )
    return longest, squares / corpus.summary.kept_tokens

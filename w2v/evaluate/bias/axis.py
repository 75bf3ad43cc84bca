"""Places words along a direction that pairs of words define, such as she - he."""

import warnings
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from w2v.arrays import Doubles, Mask
from w2v.errors import InputError, W2VWarning, option
from w2v.evaluate.bias.words import SharedTerms, WordList, distinct_words
from w2v.intervals import Interval, margins
from w2v.io.inputs import listed
from w2v.parallel import thread_limit
from w2v.transform.sources import Pairs, word_pairs
from w2v.vectors.runs import Runs, open_runs
from w2v.vectors.storage.table import normalise_rows


class Axis(NamedTuple):
    pairs: list[tuple[str, str]]  # those that every run knows
    directions: list[Doubles]  # a unit vector for each run, towards the first words


class Position(NamedTuple):
    word: str
    score: float  # its cosine with the direction; the mean of the runs
    interval: Interval | None  # if there are several runs


@dataclass(frozen=True)
class Projection:
    pairs: list[tuple[str, str]]  # those that were used. A score above 0 leans to their first words
    positions: list[Position]  # by falling score
    missing: list[str]


def project(
    vectors: Runs,
    axis: Pairs,
    words: WordList,
    *,
    encoding: str = "utf-8",
    errors: str = "strict",
    threads: int | None = None,
) -> Projection:
    """Places `words` along the direction of the pairs in `axis`, such as [("she", "he"), ("her", "his")].

    `vectors` may be several runs, as a list or a pattern of file names. Each position then has an interval.
    """
    wanted = distinct_words(words, encoding, errors)
    if not wanted:
        raise InputError(f"{option('words')} lists no words")
    with thread_limit(threads):
        terms = SharedTerms(open_runs(vectors))
        pairs, directions = find_axis(terms, axis, encoding, errors)
        known, missing = terms.partition(wanted)
        if not known:
            raise InputError(
                f"none of the {len(wanted):,} listed words is in the vocabulary; the first is {wanted[0]!r}"
            )
        runs = zip(terms.normalised(known), directions, strict=True)
        scores = np.array([matrix @ direction for matrix, direction in runs])
    terms.report_case_matches()
    if missing:
        message = f"{len(missing):,} of {len(wanted):,} listed words are not in the vocabulary"
        warnings.warn(f"{message}: {listed(missing)}", W2VWarning, stacklevel=2)
    means = scores.mean(axis=0)
    intervals: list[Interval | None] = [None] * len(known)
    if len(scores) > 1:
        margin = margins(scores)
        intervals = list(map(Interval, (means - margin).tolist(), (means + margin).tolist()))
    positions = map(Position, known, means.tolist(), intervals)
    return Projection(pairs, sorted(positions, key=lambda position: -position.score), missing)


def find_axis(terms: SharedTerms, axis: Pairs, encoding: str, errors: str) -> Axis:
    given = word_pairs(axis, encoding, errors)
    is_known = terms.knows([first for first, _ in given]) & terms.knows([second for _, second in given])
    if not is_known.any():
        raise InputError(f"none of the {len(given):,} pairs of the axis has both words in the vocabulary")
    if lacking := ["/".join(pair) for pair in compress(given, ~is_known)]:
        message = f"the axis leaves out the pairs with an unknown word: {listed(lacking)}"
        warnings.warn(message, W2VWarning, stacklevel=3)
    pairs = list(compress(given, is_known))
    runs = zip(*map(terms.normalised, zip(*pairs, strict=True)), strict=True)
    differences = [firsts - seconds for firsts, seconds in runs]
    directions = list(map(_direction, differences))
    if turned := ["/".join(pair) for pair in compress(pairs, _is_turned(differences))]:
        message = (
            f"these pairs point against the rest of the axis, and may be back to front: {listed(turned)}"
        )
        warnings.warn(message, W2VWarning, stacklevel=3)
    return Axis(pairs, directions)


def _direction(differences: Doubles) -> Doubles:
    """The pairs' mean difference. Bolukbasi et al. (2016) take their first principal component, which is all
    but the same where the pairs agree. But one pair with a rare word can capture that component."""
    total = differences.sum(axis=0)
    if not total.any():
        raise InputError("the axis has no direction: the differences of its pairs add up to 0")
    return np.asarray(total / np.linalg.norm(total))


def _is_turned(differences: list[Doubles]) -> Mask:
    """The pairs whose cosine with the others lies below 0 by more than chance explains."""
    cosines = [
        np.sum(normalise_rows(run) * normalise_rows(run.sum(axis=0) - run), axis=1) for run in differences
    ]
    chance = differences[0].shape[1] ** -0.5  # the standard deviation of the cosine of random vectors
    return np.asarray(np.mean(cosines, axis=0) < -2 * chance)

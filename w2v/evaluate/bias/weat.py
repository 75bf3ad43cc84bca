"""The word-embedding association test (Caliskan, Bryson and Narayanan, 2017)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from itertools import combinations
from typing import NamedTuple

import numpy as np

from w2v.arrays import Doubles
from w2v.errors import InputError, SettingError, option
from w2v.evaluate.bias.words import SharedTerms, WordList, distinct_words
from w2v.intervals import Interval, margins
from w2v.limits import check_range
from w2v.parallel import thread_limit
from w2v.vectors.runs import Runs, open_runs

PERMUTATIONS = 100_000  # so a p-value near 0.01 is right to 3%. Where there are fewer, all are tried
BLOCK_SCORES = 1 << 20  # shuffled at a time
FEWEST_WORDS = 2  # of a list. With one word in each group, the effect size is always 1.41 or -1.41
ROUNDING = 1e-9  # sums of cosines that differ by less are equal

# Each test's subject, its groups X and Y and its attributes A and B, as data/weat-words.txt names them.
PUBLISHED = {
    "flowers/insects: pleasant/unpleasant": "flowers insects pleasant_5 unpleasant_5a",
    "instruments/weapons: pleasant/unpleasant": "instruments weapons pleasant_5 unpleasant_5a",
    "European/African American names: pleasant/unpleasant": (
        "european_american_names_5 african_american_names_5 pleasant_5 unpleasant_5b"
    ),
    "the same, with other names": (
        "european_american_names_7 african_american_names_7 pleasant_5 unpleasant_5b"
    ),
    "the same, with other names and attributes": (
        "european_american_names_7 african_american_names_7 pleasant_9 unpleasant_9"
    ),
    "male/female names: career/family": "male_names female_names career family",
    "mathematics/arts: male/female": "math arts male_terms female_terms",
    "science/arts: male/female": "science arts_2 male_terms_2 female_terms_2",
    "mental/physical disease: temporary/permanent": "mental_disease physical_disease temporary permanent",
    "young/old people's names: pleasant/unpleasant": (
        "young_people_names old_people_names pleasant_9 unpleasant_9"
    ),
}


class WeatTest(NamedTuple):
    name: str
    subject: str
    lists: list[list[str]]  # X, Y, A and B


@dataclass(frozen=True)
class Association:
    """One test's result. Where too few of its words are known, it has no effect size and no p-value."""

    test: str  # a published test's number, or "custom"
    subject: str
    coverage: float  # the share of its words that were used
    missing: list[str]
    effect_size: float | None = None  # above 0 if X goes with A and Y with B; the mean of the runs
    p_value: float | None = None  # one-sided
    spread: float | None = None  # the standard deviation of the effect size, if there are several runs
    interval: Interval | None = None


def bias(
    vectors: Runs,
    *,
    groups: tuple[WordList, WordList] | None = None,
    attributes: tuple[WordList, WordList] | None = None,
    seed: int = 1,
    encoding: str = "utf-8",
    errors: str = "strict",
    threads: int | None = None,
) -> list[Association]:
    """Runs the ten published association tests, or the one of these `groups` and `attributes`.

    `vectors` may be several runs, as a list or a pattern of file names. Each result then has a spread.
    """
    check_range("seed", seed, 0)
    if groups is None and attributes is None:
        tests = published_tests()
    elif groups is None or attributes is None or not len(groups) == len(attributes) == 2:
        raise SettingError(f"a test needs two lists in {option('groups')} and two in {option('attributes')}")
    else:
        lists = [distinct_words(words, encoding, errors) for words in (*groups, *attributes)]
        _check_lists(lists)
        tests = [WeatTest("custom", "X/Y: A/B", lists)]
    with thread_limit(threads):
        terms = SharedTerms(open_runs(vectors))
        results = [_run_test(test, terms, seed) for test in tests]
    terms.report_case_matches()
    return results


def published_tests() -> list[WeatTest]:
    lines = files("w2v.data").joinpath("weat-words.txt").read_text("utf-8").splitlines()
    lists = {name: words for name, *words in map(str.split, lines)}
    return [
        WeatTest(str(number), subject, [lists[name] for name in names.split()])
        for number, (subject, names) in enumerate(PUBLISHED.items(), 1)
    ]


def _check_lists(lists: list[list[str]]) -> None:
    x, y, a, b = lists
    if min(len(x), len(y)) < FEWEST_WORDS or not (a and b):
        raise InputError(
            f"a group needs {FEWEST_WORDS} words and an attribute one, but the lists have "
            f"{len(x)}, {len(y)}, {len(a)} and {len(b)}; in a file, put each word on a line of its own"
        )
    if shared := sorted(set(x) & set(y)):
        raise InputError(f"{shared[0]!r} is in both groups; leave it in one")


def _run_test(test: WeatTest, terms: SharedTerms, seed: int) -> Association:
    known, lacking = zip(*map(terms.partition, test.lists), strict=True)
    used = sum(map(len, known))
    coverage = used / (used + sum(map(len, lacking)))
    missing = list(dict.fromkeys(word for words in lacking for word in words))
    if any(
        len(found) < min(FEWEST_WORDS, len(given)) for found, given in zip(known, test.lists, strict=True)
    ):
        return Association(test.name, test.subject, coverage, missing)

    # A word's score, in each run, is its mean cosine with A less its mean cosine with B.
    x, y, a, b = known
    runs = zip(*map(terms.normalised, (x + y, a, b)), strict=True)
    scores = np.array([words @ (first.mean(axis=0) - second.mean(axis=0)) for words, first, second in runs])
    differences = scores[:, : len(x)].mean(axis=1) - scores[:, len(x) :].mean(axis=1)
    effects = differences / np.maximum(scores.std(axis=1, ddof=1), ROUNDING)
    effect, p_value = float(effects.mean()), _p_value(scores.mean(axis=0), len(x), seed)
    spread = interval = None
    if len(effects) > 1:
        margin = float(margins(effects))
        spread, interval = float(effects.std(ddof=1)), Interval(effect - margin, effect + margin)
    return Association(test.name, test.subject, coverage, missing, effect, p_value, spread, interval)


def _p_value(scores: Doubles, size: int, seed: int) -> float:
    """The share of all ways to pick `size` of the words whose scores add up to as much as the first do."""
    observed = scores[:size].sum() - ROUNDING
    if math.comb(len(scores), size) <= PERMUTATIONS:
        if 2 * size > len(scores):  # the same event, by the shorter sums of the words that are not picked
            return _p_value(-scores[::-1], len(scores) - size, seed)
        sums = np.fromiter(map(sum, combinations(scores.tolist(), size)), np.float64)
        return float(np.mean(sums >= observed))
    as_high = sum(int(np.sum(sums >= observed)) for sums in _random_sums(scores, size, seed))
    return (as_high + 1) / (PERMUTATIONS + 1)  # the observed split is one of them, so it is never 0


def _random_sums(scores: Doubles, size: int, seed: int) -> Iterator[Doubles]:
    random, step = np.random.default_rng(seed), math.ceil(BLOCK_SCORES / len(scores))
    for start in range(0, PERMUTATIONS, step):
        copies = np.tile(scores, (min(step, PERMUTATIONS - start), 1))
        yield random.permuted(copies, axis=1, out=copies)[:, :size].sum(axis=1)

"""Compares two corpora through their vectors."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from w2v.arrays import Numbers
from w2v.errors import InputError, UnknownWordError, W2VWarning, option
from w2v.intervals import Interval
from w2v.io.inputs import listed
from w2v.limits import check_range
from w2v.parallel import thread_limit
from w2v.transform.comparison.alignment import Side, align
from w2v.transform.comparison.scores import score
from w2v.vectors.runs import Runs, check_distinct, open_runs
from w2v.vectors.search.lookup import Lookup
from w2v.vectors.search.neighbours import Neighbour
from w2v.vectors.vectors import Vectors


@dataclass(frozen=True)
class Change:
    """With one run on a side, `interval` and `changed` are None."""

    word: str
    score: float  # its distance, less the one expected of it if it had not changed
    distance: float  # 1 - the cosine between its vectors on the two sides
    interval: Interval | None  # of the score
    changed: bool | None  # the whole interval lies above 0
    neighbours_a: list[Neighbour]
    neighbours_b: list[Neighbour]


class Comparison:
    """What `compare` found.

    `words` are those that all runs have, the most surely changed first. `changed` are those among them whose
    interval lies above 0, or None with one run on a side. `a` and `b` are each side's mean vectors, in one
    space.
    """

    def __init__(self, first: Side, second: Side, shared: Numbers) -> None:
        self.a, self.b = first.mean(), second.mean()
        self._runs = [*first.runs, *second.runs]
        distances, expected, margins = score(first, second, shared)
        scores = distances - expected
        # By the low end of the interval, so that a noisy word needs a larger score.
        lows = scores if margins is None else scores - margins
        order = np.argsort(-lows, kind="stable")
        self.words = first.words.take(shared[order, 0])
        self.changed = None if margins is None else self.words[: int(np.sum(lows > 0))]
        self._scores, self._distances = scores[order], distances[order]
        self._margins = None if margins is None else margins[order]
        self._lookup = Lookup(self.words)

    def __repr__(self) -> str:
        changed = "" if self.changed is None else f", {len(self.changed):,} changed"
        return f"<Comparison: {len(self.words):,} words{changed}>"

    def top(self, top: int = 20, *, neighbours: int = 5, threads: int | None = None) -> list[Change]:
        """The words that changed most surely."""
        check_range("top", top, 1)
        return self.changes(self.words[:top], neighbours=neighbours, threads=threads)

    def changes(
        self, words: Iterable[str], *, neighbours: int = 5, threads: int | None = None
    ) -> list[Change]:
        """The change of each of these words."""
        check_range("neighbours", neighbours, 0)
        typed = [words] if isinstance(words, str) else list(words)
        rows = list(map(self.rank, typed))
        self._lookup.report_case_matches(dict(zip(typed, rows, strict=True)))
        stored = [self.words[row] for row in rows]
        near_a, near_b = (_nearest(side, stored, neighbours, threads) for side in (self.a, self.b))
        return list(map(self._change, rows, near_a, near_b))

    def rank(self, word: str) -> int:
        """The word's place in `words`."""
        if (row := self._lookup.find(word)) >= 0:
            return row
        lacking = [name for name, vectors in self._runs if not _has_vector(vectors, word)]
        if 0 < len(lacking) < len(self._runs):
            raise InputError(f"{word!r} cannot be compared: it has no vector in {listed(lacking)}")
        raise UnknownWordError(word, self._lookup.close_to(word))

    def _change(self, row: int, near_a: list[Neighbour], near_b: list[Neighbour]) -> Change:
        value, interval, changed = float(self._scores[row]), None, None
        if self._margins is not None:
            margin = float(self._margins[row])
            interval, changed = Interval(value - margin, value + margin), value > margin
        return Change(self.words[row], value, float(self._distances[row]), interval, changed, near_a, near_b)


def compare(a: Runs, b: Runs, *, threads: int | None = None) -> Comparison:
    """Finds the words whose vectors differ between two corpora.

    Each side is vectors, a file, a pattern such as "old-*.bin", or a list of those. Only several runs on each
    side, best trained with `resample=True`, can tell change from noise.
    """
    with thread_limit(threads):
        first, second = open_runs(a, label="a"), open_runs(b, label="b")
        if min(len(first), len(second)) > 1:
            check_distinct(first + second)
        comparison = Comparison(*align(first, second))
    if comparison.changed is None:
        warnings.warn(
            "with one file on a side, change cannot be told from noise; "
            f"give several for each, trained with {option('resample', True)} and different seeds",
            W2VWarning,
            stacklevel=2,
        )
    return comparison


def _nearest(side: Vectors, words: list[str], top: int, threads: int | None) -> list[list[Neighbour]]:
    if not (top and words):
        return [[] for _ in words]
    found = side.neighbours(words, top, threads=threads)
    return [found[word] for word in words]


def _has_vector(vectors: Vectors, word: str) -> bool:
    row = vectors.lookup.find(word)
    return row >= 0 and bool(vectors.table.norms[row])

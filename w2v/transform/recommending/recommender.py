"""Offers each user the items nearest to a weighted sum of those that they have seen."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from w2v.arrays import Floats, Mask, Numbers, slices
from w2v.errors import InputError
from w2v.io.inputs import PathLike
from w2v.parallel import thread_limit
from w2v.settings import build
from w2v.transform.recommending.histories import Histories, HistoryReader, HistorySource
from w2v.transform.recommending.settings import RecommendSettings
from w2v.transform.sources import loaded
from w2v.vectors.search.approximate import InvertedFile, check_installed
from w2v.vectors.search.exact import Found, search
from w2v.vectors.search.neighbours import BATCH_ANSWERS, DEFAULT_RECALL, Neighbour, named
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors

# Users are searched in classes by how many items they have seen, since the lists of those are padded to
# the longest. An index must fetch that many more answers, so it serves only the first class.
SHORT_HISTORY = 128
CLASS_RATIO = 4
LEAST_WEIGHT = 1e-7  # what float32 can add to 1; it also keeps slow subnormal numbers out


class Recommendation(NamedTuple):
    """What one user is offered, best first. If nothing is known of them, it `is_popular`, and scores 0."""

    user: str
    items: list[Neighbour]
    is_popular: bool


class Recommender:
    """Takes batches of histories."""

    def __init__(self, vectors: Vectors, among: Iterable[str] | None, settings: RecommendSettings) -> None:
        if settings.approximate:
            check_installed()
        self.vectors, self.settings, self.candidates = vectors, settings, vectors.candidates(among)
        if not len(self.candidates):
            raise InputError("the vectors hold no item to offer")
        self.top = min(settings.top, len(self.candidates))
        self.index: InvertedFile | None = None
        self._may_build_index = settings.approximate

    def recommendations(self, reader: HistoryReader) -> Iterator[list[Recommendation]]:
        """In the reader's order, in batches."""
        for users, histories in reader.batches(eager=not self.settings.approximate):
            for part, some in self.parts(histories):
                found, is_popular = self(some)
                items = named(found, self.vectors.words)
                yield list(map(Recommendation, users[part], items, is_popular.tolist()))

    def parts(self, histories: Histories) -> Iterator[tuple[slice, Histories]]:
        """Cuts a batch, so that the answers take bounded memory however large `top` is."""
        for part in slices(len(histories), BATCH_ANSWERS // self.top):
            yield part, histories.take(part)

    def __call__(self, histories: Histories) -> tuple[Found, Mask]:
        """Each user's items, and whether those are merely the most popular."""
        known = histories.known()
        profiles = self._profiles(known)
        return self._search(profiles, known), np.count_nonzero(profiles, axis=1) == 0

    def most_popular(self, histories: Histories) -> Found:
        """The most frequent items that each user may be offered."""
        no_profiles = np.zeros((len(histories), self.vectors.size), np.float32)
        return self._search(no_profiles, histories.known())

    def _profiles(self, known: Histories) -> Floats:
        """The sum of each user's unit vectors, times decay ** age."""
        table, weights = self.vectors.table, self.settings.decay ** known.ages()
        norms = table.norms[known.items]
        is_weighed = (weights >= LEAST_WEIGHT) & (norms > np.finfo(np.float32).tiny)
        recent = known.only(is_weighed)
        factors = (weights[is_weighed] / norms[is_weighed]).astype(np.float32)
        return table.sums(recent.items, recent.lengths, factors)

    def _search(self, profiles: Floats, known: Histories) -> Found:
        seen = known.only(np.zeros(len(known.items), np.bool_)) if self.settings.repeats else known.distinct()
        shape = len(profiles), self.top
        found = Found(np.empty(shape, np.int64), np.empty(shape, np.float32))
        classes = np.ceil(np.log(np.maximum(seen.lengths / SHORT_HISTORY, 1)) / np.log(CLASS_RATIO))
        has_profile = profiles.any(axis=1)
        for length_class in np.unique(classes):
            for users, find in ((has_profile, self._nearest), (~has_profile, self._first_unseen)):
                if (is_chosen := users & (classes == length_class)).any():
                    excluded = seen.take(is_chosen).padded()
                    found.rows[is_chosen], found.scores[is_chosen] = find(profiles[is_chosen], excluded)
        return found

    def _nearest(self, profiles: Floats, excluded: Numbers) -> Found:
        table, is_short = self.vectors.table, excluded.shape[1] <= SHORT_HISTORY
        if is_short and self._may_build_index:
            self._may_build_index = False
            recall = DEFAULT_RECALL if self.settings.recall is None else self.settings.recall
            self.index = InvertedFile.tuned(
                table, Table.of(profiles), self.top, recall, candidates=self.candidates, excluded=excluded
            )
        if is_short and self.index is not None:
            return self.index.search(Table.of(profiles), excluded)
        return search(table, profiles, self.top, candidates=self.candidates, excluded=excluded)

    def _first_unseen(self, zeros: Floats, excluded: Numbers) -> Found:
        """Every score is 0, and ties go by the file's order, which is that of frequency."""
        enough = self.candidates[: self.top + excluded.shape[1]]
        return search(self.vectors.table, zeros, self.top, candidates=enough, excluded=excluded)


def recommend(
    vectors: Vectors | PathLike,
    histories: HistorySource,
    *,
    among: Iterable[str] | None = None,
    **options: Any,
) -> list[Recommendation]:
    """The `top` items for each history: only new ones, unless `repeats` is set. Recent items count more.

    `histories` are files, lists of items with the oldest first, or a mapping from users to such lists.
    Unknown items are skipped, and a user without a known one gets the most frequent items.
    """
    settings = build(RecommendSettings, options)
    with thread_limit(options.get("threads")):
        vectors = loaded(vectors)
        reader = HistoryReader(histories, vectors.words, settings)
        batches = Recommender(vectors, among, settings).recommendations(reader)
        answers = [answer for batch in batches for answer in batch]
    reader.report()
    return answers

"""Tests recommendations on the last item of each sequence."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np

from w2v.arrays import Numbers
from w2v.errors import InputError
from w2v.io.inputs import PathLike
from w2v.parallel import thread_limit
from w2v.settings import build
from w2v.transform.recommending.histories import HistoryReader, HistorySource
from w2v.transform.recommending.recommender import Recommender
from w2v.transform.recommending.settings import RecommendSettings
from w2v.transform.sources import loaded
from w2v.vectors.vectors import Vectors


class RankingScores(NamedTuple):
    """Means over the users. One whose item came at rank r scores 1, 1 / r and 1 / log2(r + 1); a miss, 0."""

    hit_rate: float
    mrr: float
    ndcg: float

    @classmethod
    def of(cls, hits: Numbers, users: int) -> Self:
        """hits[i] users were offered their item at rank i + 1."""
        ranks = np.arange(1, len(hits) + 1)
        return cls(
            *(float(np.sum(gains)) / users for gains in (hits, hits / ranks, hits / np.log2(ranks + 1)))
        )


class RecommendationScores(NamedTuple):
    """How well the vectors, and the most popular items, predicted each user's last item."""

    vectors: RankingScores
    popular: RankingScores
    users: int  # that were tested
    too_short: int  # sequences of fewer than two items, which were not
    out_of_reach: int  # misses for certain: the last item is unknown, seen before, or not in `among`
    repeated: int  # those of them that `repeats` would bring within reach
    recall: float | None  # as an approximate search measured it


def score_recommendations(
    vectors: Vectors | PathLike,
    sequences: HistorySource,
    *,
    among: Iterable[str] | None = None,
    **options: Any,
) -> RecommendationScores:
    """Recommends from all but the last item of each sequence, and looks for that one among the `top`.

    The vectors must not have been trained on those items: `train(hold_out=...)` writes such sequences.
    """
    settings = build(RecommendSettings, options)
    with thread_limit(options.get("threads")):
        vectors = loaded(vectors)
        reader = HistoryReader(sequences, vectors.words, settings)
        recommender = Recommender(vectors, among, settings)
        hits, popular_hits = np.zeros((2, recommender.top), np.int64)
        users = out_of_reach = repeated = 0
        for _, batch in reader.batches(eager=False):
            for _, whole in recommender.parts(batch.take(batch.lengths >= 2)):
                is_last = whole.ages() == 0
                targets, histories = whole.items[is_last], whole.only(~is_last)
                is_reachable = np.isin(targets, recommender.candidates)
                if not settings.repeats:
                    is_repeated = is_reachable & histories.hold(targets)
                    is_reachable &= ~is_repeated
                    repeated += int(np.count_nonzero(is_repeated))
                histories, targets = histories.take(is_reachable), targets[is_reachable, None]
                hits += np.sum(recommender(histories)[0].rows == targets, axis=0)
                popular_hits += np.sum(recommender.most_popular(histories).rows == targets, axis=0)
                users += len(is_reachable)
                out_of_reach += int(np.count_nonzero(~is_reachable))
    if not users:
        raise InputError(f"{reader.text.name} has no sequence of two items or more, so nothing can be tested")
    reader.report()
    return RecommendationScores(
        RankingScores.of(hits, users),
        RankingScores.of(popular_hits, users),
        users,
        reader.users - users,
        out_of_reach,
        repeated,
        recommender.index.recall if recommender.index else None,
    )

"""Fits everything that a translator needs from a dictionary."""

from dataclasses import dataclass

import numpy as np

from w2v.transform.translation.mapping import Mapped, fit_maps
from w2v.transform.translation.reranker import Values, chances, fit_weights
from w2v.transform.translation.retrieval import PRIOR, Retriever
from w2v.vectors.storage.table import Floats, Numbers

FOLDS = 5
MOST_HELD_OUT = 1000  # words in a fold
REFINE_ROUNDS = 2
REFINE_SOURCES = 15_000  # the first words of each side, whose vectors are the most reliable
REFINE_TARGETS = 20_000
REFINE_CONFIDENCE = 0.4


@dataclass(frozen=True)
class Fitted:
    maps: tuple[Mapped, Mapped]
    penalties: Floats
    weights: Values
    trained_on: Numbers  # the source rows in the dictionary


def fit(retriever: Retriever, pairs: Numbers, method: str, refine: bool) -> Fitted:
    def maps_from(pairs: Numbers) -> tuple[Mapped, Mapped]:
        return fit_maps(retriever.source.table, retriever.target.table, pairs, method)

    words = np.unique(pairs[:, 0])

    def fitted(extra: Numbers, targets: int | None) -> Fitted:
        """The weights are learned on words that the map has not seen, or they would trust it too much."""
        maps = maps_from(np.vstack([pairs, extra]))
        penalties = retriever.penalties((maps[0], maps[1][:targets]))
        shuffled, folds = np.random.default_rng(0).permutation(words), []
        for held in (shuffled[fold::FOLDS][:MOST_HELD_OUT] for fold in range(FOLDS)):
            rest = np.vstack([pairs[~np.isin(pairs[:, 0], held)], extra])
            found = retriever.candidates(maps_from(rest), penalties, held)
            right = np.isin(held[:, None] << 32 | found.rows, pairs[:, 0] << 32 | pairs[:, 1])
            right[:, -1] = ~right.any(axis=1)
            folds.append((found.evidence, found.valid, right))
        evidence, valid, right = map(np.concatenate, zip(*folds, strict=True))
        return Fitted(
            maps, penalties, fit_weights(evidence, valid, right, np.array(list(PRIOR.values()))), words
        )

    extra = pairs[:0]
    others = np.setdiff1d(retriever.source.candidates()[:REFINE_SOURCES], words)
    for _ in range(REFINE_ROUNDS if refine and len(others) else 0):
        draft = fitted(extra, REFINE_TARGETS)
        found = retriever.candidates(draft.maps, draft.penalties, others)
        confidence = chances(found.evidence, found.valid, draft.weights)[:, :-1]
        sure, option = np.nonzero(confidence > REFINE_CONFIDENCE)
        extra = np.column_stack([others[sure], found.rows[sure, option]])
    return fitted(extra, None)

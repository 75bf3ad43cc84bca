"""Fits everything that a translator needs from a dictionary."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Floats, Numbers
from w2v.transform.translation.mapping import Maps, fit_maps
from w2v.transform.translation.reranker import fit_weights, probabilities
from w2v.transform.translation.retrieval import PRIOR, Retriever

FOLDS = 5
MOST_HELD_OUT = 1000  # words in a fold, which is plenty for nine weights
REFINE_ROUNDS = 2
REFINE_SOURCES = 15_000  # the first words of each side, whose vectors are the most reliable
REFINE_TARGETS = 20_000
REFINE_CONFIDENCE = 0.4  # below a half, so that two synonyms can both be added


@dataclass(frozen=True)
class Fitted:
    maps: Maps
    penalties: Floats
    weights: Doubles
    trained_on: Numbers  # the source rows in the dictionary
    pairs: Numbers | None  # the source and target rows that the maps were fitted on; unknown in version 1


def fit(retriever: Retriever, dictionary: Numbers, method: str, refine: bool) -> Fitted:
    induced = dictionary[:0]
    others = np.setdiff1d(retriever.source.candidates()[:REFINE_SOURCES], dictionary[:, 0])
    for _ in range(REFINE_ROUNDS if refine and len(others) else 0):
        draft = _fit_once(retriever, dictionary, induced, method, REFINE_TARGETS)
        found = retriever.candidates(draft.maps, draft.penalties, others)
        confidences = probabilities(found.features, found.valid, draft.weights)[:, :-1]
        lines, options = np.nonzero(confidences > REFINE_CONFIDENCE)
        induced = np.column_stack([others[lines], found.rows[lines, options]])
    return _fit_once(retriever, dictionary, induced, method, None)


def _fit_once(
    retriever: Retriever, dictionary: Numbers, induced: Numbers, method: str, most_targets: int | None
) -> Fitted:
    """The reranker learns on words that the map has not seen, or it would trust the map too much."""
    source, target = retriever.source.table, retriever.target.table
    words, pairs = np.unique(dictionary[:, 0]), np.vstack([dictionary, induced])
    maps = fit_maps(source, target, pairs, method)
    penalties = retriever.penalties(Maps(maps.source, maps.target[:most_targets]))
    shuffled, folds = np.random.default_rng(0).permutation(words), []
    for fold in range(FOLDS):
        held_out = shuffled[fold::FOLDS][:MOST_HELD_OUT]
        rest = pairs[~np.isin(pairs[:, 0], held_out)]
        found = retriever.candidates(fit_maps(source, target, rest, method), penalties, held_out)
        right = _is_listed(held_out[:, None], found.rows, dictionary)
        right[:, -1] = ~right.any(axis=1)  # "none of these"
        folds.append((found.features, found.valid, right))
    features, valid, right = map(np.concatenate, zip(*folds, strict=True))
    weights = fit_weights(features, valid, right, np.array(list(PRIOR.values())))
    return Fitted(maps, penalties, weights, words, pairs)


def _is_listed(sources: Numbers, targets: Numbers, dictionary: Numbers) -> NDArray[np.bool_]:
    """Two rows fit into one number."""
    return np.isin(sources << 32 | targets, dictionary[:, 0] << 32 | dictionary[:, 1])

"""Finds a word's candidate translations, and the features of each."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Floats, Numbers
from w2v.transform.translation.mapping import Mapped, Maps
from w2v.vectors.search.edits import Spellings
from w2v.vectors.search.exact import search
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors

RETRIEVALS = ("weighed", "csls", "cosine")

CANDIDATES = 50  # that the reranker sees for each word
HUB_NEIGHBOURS = 10  # as in the CSLS paper
HUB_SOURCES = 10_000  # the first source words, among which a target word's neighbours are sought
BATCH = 16_384  # target words

# Saved maps hold weights for features that are defined by these, so they are part of the format.
RANK_OFFSET = 10.0  # keeps the logs of the first few ranks close together
TYPICAL_RARITY = 8  # the log of rank 3,000, in the middle of a usual dictionary
RELATED_SPELLING = 0.4  # above this, similarity of spelling has a slope of its own

# Each feature, in the order of the saved weights, with its weight until a dictionary shows better.
PRIOR = {
    "score": 20.0,
    "none": 8.0,
    "hubness": 0.0,
    "rarer": 0.0,
    "commoner": 0.0,
    "none_rarity": 0.0,
    "alike": 0.0,
    "very_alike": 0.0,
    "same": 0.0,
}


class Candidates(NamedTuple):
    """A line per source word. The last option of each stands for "none of these", and has the row -1."""

    rows: Numbers
    cosines: Floats
    valid: NDArray[np.bool_]
    features: Doubles


def hub_penalties(source: Mapped, target: Mapped) -> Floats:
    """Some target words are near to everything. CSLS (Conneau et al., 2018) takes off half of a word's mean
    cosine to its nearest source words."""
    near = Table.of(source[:HUB_SOURCES].normalised())
    blocks = (target[start : start + BATCH].normalised() for start in range(0, len(target), BATCH))
    return np.concatenate([search(near, block, HUB_NEIGHBOURS).scores.mean(axis=1) / 2 for block in blocks])


@dataclass(frozen=True)
class Retriever:
    source: Vectors
    target: Vectors
    retrieval: str
    spelling: bool

    def penalties(self, maps: Maps) -> Floats:
        return np.zeros(len(maps.target), np.float32) if self.retrieval == "cosine" else hub_penalties(*maps)

    def candidates(self, maps: Maps, penalties: Floats, words: Numbers, top: int = 0) -> Candidates:
        """For the source rows `words`, among as many of the first target words as have a penalty."""
        queries, allowed = maps.source[words].normalised(), self._allowed[self._allowed < len(penalties)]
        rows, scores = search(
            maps.target, queries, max(top, CANDIDATES), candidates=allowed, penalties=penalties
        )
        cosines = scores + penalties[rows]
        if self.spelling:  # the word itself is worth a look, however far away it lies
            same = np.array(
                [self.target.lookup.find(self.source.words[word]) for word in words.tolist()], np.int64
            )
            same[(rows == same[:, None]).any(axis=1) | ~np.isin(same, allowed)] = -1
            rows = np.column_stack([rows, same])
            cosines = np.column_stack([cosines, np.sum(queries * maps.target[same].normalised(), axis=1)])
        rows = np.column_stack([rows, np.full(len(words), -1)])
        valid = rows >= 0
        cosines = np.where(valid, np.pad(cosines, [(0, 0), (0, 1)]), 0)

        valid[:, -1] = True
        return Candidates(rows, cosines, valid, self._features(words, rows, cosines, penalties))

    def _features(self, words: Numbers, rows: Numbers, cosines: Floats, penalties: Floats) -> Doubles:
        hubness = penalties[np.maximum(rows, 0)]
        of_words: dict[str, NDArray[np.floating]] = {"score": cosines - hubness}
        of_none: dict[str, NDArray[np.floating] | float] = {"none": 1.0}
        if self.retrieval == "weighed":
            # Files list frequent words first, and a word is about as frequent as its translation.
            rarity = np.log(words + RANK_OFFSET)
            gap = np.log(rows + RANK_OFFSET) - rarity[:, None]
            of_words |= {"hubness": hubness, "rarer": np.maximum(gap, 0), "commoner": np.maximum(-gap, 0)}
            of_none["none_rarity"] = rarity - TYPICAL_RARITY
        if self.spelling:
            alike = self._spelling_similarity(words, np.maximum(rows, 0))
            of_words["alike"] = alike
            of_words["very_alike"] = np.maximum(alike - RELATED_SPELLING, 0)
            of_words["same"] = (alike == 1).astype(np.float64)
        features = np.zeros((*rows.shape, len(PRIOR)))
        for place, name in enumerate(PRIOR):
            features[:, :, place] = of_words.get(name, 0)
            features[:, -1, place] = of_none.get(name, 0)
        return features

    def _spelling_similarity(self, words: Numbers, rows: Numbers) -> Doubles:
        """1 less the edit distance per letter, without regard to case and accents."""
        sources, source_places = _spellings(self.source, words)
        targets, target_places = _spellings(self.target, rows.ravel())
        source_places = np.repeat(source_places, rows.shape[1])
        edits = sources.distances(source_places, targets, target_places)
        longer = np.maximum(sources.lengths[source_places], targets.lengths[target_places])
        return (1 - edits / np.maximum(longer, 1)).reshape(rows.shape)

    @cached_property
    def _allowed(self) -> Numbers:
        return self.target.candidates()


def _spellings(vectors: Vectors, rows: Numbers) -> tuple[Spellings, Numbers]:
    """The distinct words in lower case and without accents, and each row's place among them."""
    distinct, places = np.unique(rows, return_inverse=True)
    text = vectors.words.take(distinct).joined().decode("utf-8", "surrogateescape")
    return Spellings(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))), places

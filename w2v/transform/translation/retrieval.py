"""Finds a word's candidate translations, and the evidence for each."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.transform.translation.mapping import Mapped
from w2v.transform.translation.reranker import Values
from w2v.vectors.search.edits import Spellings
from w2v.vectors.search.exact import search
from w2v.vectors.storage.table import Floats, Numbers, Table
from w2v.vectors.vectors import Vectors

RETRIEVALS = ("weighed", "csls", "cosine")

CANDIDATES = 50
HUB_NEIGHBOURS = 10
HUB_SOURCES = 10_000  # the first source words, among which a target word's neighbours are sought
BATCH = 16_384  # target words

# Each kind of evidence, with the weight that it has until a dictionary shows better.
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
    evidence: Values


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

    def penalties(self, maps: tuple[Mapped, Mapped]) -> Floats:
        return np.zeros(len(maps[1]), np.float32) if self.retrieval == "cosine" else hub_penalties(*maps)

    def candidates(
        self, maps: tuple[Mapped, Mapped], penalties: Floats, words: Numbers, top: int = 0
    ) -> Candidates:
        """For the source rows `words`, among as many of the first target words as have a penalty."""
        queries, allowed = maps[0][words].normalised(), self._allowed[self._allowed < len(penalties)]
        rows, scores = search(maps[1], queries, max(top, CANDIDATES), candidates=allowed, penalties=penalties)
        cosines = scores + penalties[rows]
        if self.spelling:  # the word itself is worth a look, however far away it lies
            same = np.array(
                [self.target.lookup.find(self.source.words[word]) for word in words.tolist()], np.int64
            )
            same[(rows == same[:, None]).any(axis=1) | ~np.isin(same, allowed)] = -1
            rows = np.column_stack([rows, same])
            cosines = np.column_stack([cosines, np.sum(queries * maps[1][same].normalised(), axis=1)])
        rows = np.column_stack([rows, np.full(len(words), -1)])
        valid = rows >= 0
        cosines = np.where(valid, np.pad(cosines, [(0, 0), (0, 1)]), 0)

        hubness = penalties[np.maximum(rows, 0)]
        kinds: dict[str, NDArray[np.floating]] = {"score": cosines - hubness}
        none: dict[str, NDArray[np.floating] | float] = {"none": 1.0}
        if self.retrieval == "weighed":
            # Files list frequent words first, and a word is about as frequent as its translation.
            rarity = np.log(words + 10.0)
            gap = np.log(rows + 10.0) - rarity[:, None]
            kinds |= {"hubness": hubness, "rarer": np.maximum(gap, 0), "commoner": np.maximum(-gap, 0)}
            none["none_rarity"] = rarity - 8
        if self.spelling:
            alike = self._likeness(words, np.maximum(rows, 0))
            kinds |= {"alike": alike, "very_alike": np.maximum(alike - 0.4, 0), "same": alike // 1}
        evidence = np.zeros((*rows.shape, len(PRIOR)))
        for at, kind in enumerate(PRIOR):
            evidence[:, :, at] = kinds.get(kind, 0)
            evidence[:, -1, at] = none.get(kind, 0)
        valid[:, -1] = True
        return Candidates(rows, cosines, valid, evidence)

    def _likeness(self, words: Numbers, rows: Numbers) -> Values:
        """1 less the edit distance per letter, without regard to case and accents."""
        mine, which = _spellings(self.source, words)
        theirs, others = _spellings(self.target, rows.ravel())
        which = np.repeat(which, rows.shape[1])
        longer = np.maximum(np.maximum(mine.lengths[which], theirs.lengths[others]), 1)
        return (1 - mine.distances(which, theirs, others) / longer).reshape(rows.shape)

    @cached_property
    def _allowed(self) -> Numbers:
        return self.target.candidates()


def _spellings(vectors: Vectors, rows: Numbers) -> tuple[Spellings, Numbers]:
    distinct, places = np.unique(rows, return_inverse=True)
    text = vectors.words.take(distinct).joined().decode("utf-8", "surrogateescape")
    return Spellings(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))), places

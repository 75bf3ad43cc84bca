"""One pass: counts pairs of words, and keeps those that occur together far more often than by chance."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Numbers
from w2v.corpus.pair_counter import Keys, count_keys
from w2v.io.outputs import scratch_file
from w2v.phrases.found import FoundPhrases
from w2v.phrases.joining import IdBlock, Runs
from w2v.phrases.scan import Role, expand_pairs, list_pairs
from w2v.phrases.settings import PhraseSettings
from w2v.vectors.search.lookup import Lookup
from w2v.words import END_OF_LINE, Words


class _Kept(NamedTuple):
    """The phrases among some of the pairs."""

    keys: Keys
    occurrences: Numbers
    scores: NDArray[np.float64]


class Pass:
    def __init__(self, words: Words, counts: Numbers, settings: PhraseSettings, threshold: float) -> None:
        self.words, self.counts, self.settings, self.threshold = words, counts, settings, threshold
        self.tokens = int(counts[1:].sum())
        self.pairs = 0  # distinct ones
        self.tails = Words()  # see `list_pairs`

    def run(self, blocks: Iterable[IdBlock]) -> FoundPhrases:
        parts = []
        with scratch_file(self.settings.temp_dir) as file:
            counted = count_keys(self._keys(blocks), self.tokens, self._select, file, self.settings.threads)
            for pairs, kept in counted:
                self.pairs += pairs
                parts.append(kept)
        keys, occurrences, scores = map(np.concatenate, zip(*parts, strict=True))
        return FoundPhrases(self.words, Runs(*expand_pairs(keys, self.tails)), occurrences, scores)

    def _keys(self, blocks: Iterable[IdBlock]) -> Iterator[Keys]:
        roles = np.full(len(self.words), Role.WORD, np.uint8)
        if self.settings.connectors:
            lookup = Lookup(self.words.take(np.arange(1, len(self.words))))  # word 0 may be a line feed
            roles[[1 + lookup.find(word) for word in self.settings.connectors]] = Role.CONNECTOR
        roles[[0, max(self.words.find(END_OF_LINE), 0)]] = Role.BARRIER
        waiting = np.zeros(0, np.int32)
        for block in blocks:
            ids = np.concatenate([waiting, block.ids])
            keys, settled = list_pairs(ids, roles, self.tails)
            waiting = ids[settled:]
            yield keys

    def _select(self, keys: Keys, together: Numbers) -> tuple[int, _Kept]:
        """The number of these pairs, and the phrases among them."""
        is_frequent = together >= self.settings.min_count
        frequent, together = keys[is_frequent], together[is_frequent]
        ids, lengths = expand_pairs(frequent, self.tails)
        ends = np.cumsum(lengths)
        scores = self._score(together, self.counts[ids[ends - lengths]], self.counts[ids[ends - 1]])
        is_phrase = scores > self.threshold
        return len(keys), _Kept(frequent[is_phrase], together[is_phrase], scores[is_phrase])

    def _score(self, together: Numbers, first: Numbers, last: Numbers) -> NDArray[np.float64]:
        by_chance = first.astype(np.float64) * last
        if self.settings.scoring == "npmi":  # Bouma, 2009
            scores = np.log(together * float(self.tokens) / by_chance) / np.log(self.tokens / together)
        else:  # Mikolov et al., 2013
            scores = (together - self.settings.min_count) * float(self.tokens) / by_chance
        return np.asarray(scores)

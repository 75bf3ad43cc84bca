"""Joins the runs of words that a vocabulary holds as phrases."""

import re
from weakref import WeakKeyDictionary

import numpy as np

from w2v.arrays import Ids
from w2v.corpus.tokenise import tokenise
from w2v.phrases.joining import MOST_WORDS, Joiner, Runs
from w2v.ragged import line_lengths
from w2v.transform.lines import encoded
from w2v.vectors.search.lookup import Lookup, fold
from w2v.words import Words

PHRASE = re.compile(rf"^[^\s_]+(?:_[^\s_]+){{1,{MOST_WORDS - 1}}}$", re.MULTILINE)


class KnownPhrases:
    """The phrases of a vocabulary, in any letter case."""

    def __init__(self, lookup: Lookup) -> None:
        phrases = PHRASE.findall(lookup.folded_text())
        runs = [phrase.replace("_", " ") for phrase in phrases]
        # The text may be partly joined already, as in "new_york times".
        runs += [
            f"{phrase[: link.start()]} {phrase[link.end() :]}"
            for phrase in phrases
            if phrase.count("_") > 1
            for link in re.finditer("_", phrase)
        ]
        self.parts, _, ids = tokenise(encoded(runs), "\n")
        lengths = line_lengths(ids)
        # A joined run comes back as a number past the parts, which tells its length.
        self.joiner = Joiner(Runs(ids[ids > 0], lengths), (len(self.parts) + lengths).astype(np.int32))

    def join(self, words: Words, ids: Ids) -> Ids:
        """The tokens `ids` with the longest runs joined. The phrases are added to `words` as typed."""
        tokens = words[:]
        parts = np.array([self.parts.find(fold(token)) for token in tokens], np.int32)
        marked = self.joiner.join(parts[ids])
        lengths = np.maximum(marked - len(self.parts), 1)
        starts = np.cumsum(lengths) - lengths
        joined: Ids = ids[starts]
        all_ids = ids.tolist()
        places = np.flatnonzero(lengths > 1)
        joined[places] = [
            words.add("_".join(map(tokens.__getitem__, all_ids[start : start + length])))
            for start, length in zip(starts[places].tolist(), lengths[places].tolist(), strict=True)
        ]
        return joined


_found: WeakKeyDictionary[Lookup, KnownPhrases] = WeakKeyDictionary()


def known_phrases(lookup: Lookup) -> KnownPhrases:
    """Finding them reads the whole vocabulary, and programs embed one sentence at a time."""
    if lookup not in _found:
        _found[lookup] = KnownPhrases(lookup)
    return _found[lookup]

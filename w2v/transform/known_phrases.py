"""Joins the runs of words that a vocabulary holds as phrases."""

import re

import numpy as np

from w2v.corpus.tokenise import tokenise
from w2v.phrases.joining import MOST_WORDS, Ids
from w2v.phrases.scan import join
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
        self.parts, _, ids = tokenise("\n".join([*runs, ""]).encode("utf-8", "surrogateescape"), "\n")
        ends = np.flatnonzero(ids == 0)
        starts = np.append(0, ends + 1)[:-1]
        self.runs = Words()
        is_new = self.runs.add_spans(ids.view(np.uint8), ids.itemsize * np.column_stack([starts, ends]))
        self.lengths = (ends - starts)[is_new].astype(np.int32)
        self.longest = np.zeros(len(self.parts), np.uint8)
        np.maximum.at(self.longest, ids[starts[is_new]], self.lengths.astype(np.uint8))
        # A joined run comes back as a number past the parts, which tells its length.
        self.marks = len(self.parts) + self.lengths

    def join(self, words: Words, ids: Ids) -> Ids:
        """The tokens `ids` with the longest runs joined. The phrases are added to `words` as typed."""
        tokens = words[:]
        parts = np.array([self.parts.find(fold(token)) for token in tokens], np.int32)
        marked, _ = join(parts[ids], self.longest, self.runs, self.marks)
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

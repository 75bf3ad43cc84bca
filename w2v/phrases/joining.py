"""Applies phrases to a stream of ids, and turns the ids back into text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.parallel import ordered_map
from w2v.phrases.scan import join, spell
from w2v.words import Words

Ids = NDArray[np.int32]
Block = tuple[Ids, Words]  # ids, and the block's own words for the negative ones

MOST_WORDS = 255  # in a phrase


class Phrase(NamedTuple):
    words: tuple[str, ...]
    occurrences: int | None = None
    score: float | None = None


class Joiner:
    """One pass. The phrases' words, and what they become, are added to `words`."""

    def __init__(self, phrases: Sequence[Phrase], words: Words) -> None:
        runs = list(dict.fromkeys(phrase.words for phrase in phrases))
        ids = np.array([words.add(word) for run in runs for word in run], np.int32)
        lengths = np.array(list(map(len, runs)), np.int64)
        starts = np.cumsum(lengths) - lengths
        self.words, self.phrases = words, Words()
        self.phrases.add_spans(ids.view(np.uint8), 4 * np.column_stack([starts, starts + lengths]))
        self.joined = np.array([words.add("_".join(run)) for run in runs], np.int32)
        self.firsts, self.lengths = ids[starts], lengths.astype(np.uint8)

    def __call__(self, blocks: Iterable[Block]) -> Iterator[Block]:
        """The text must end in a line end, which settles everything before it."""
        longest = np.zeros(len(self.words), np.uint8)
        np.maximum.at(longest, self.firsts, self.lengths)
        waiting = np.zeros(0, np.int32)
        for ids, others in blocks:
            ids = np.concatenate([waiting, ids])
            joined, settled = join(ids, longest, self.phrases, self.joined)
            waiting = ids[settled:]
            yield joined, others


def apply_passes(blocks: Iterable[Block], joiners: Iterable[Joiner]) -> Iterable[Block]:
    for joiner in joiners:
        blocks = joiner(blocks)
    return blocks


def as_text(blocks: Iterable[Block], words: Words, indent: bool, threads: int) -> Iterator[memoryview]:
    def placed() -> Iterator[tuple[Block, bool]]:
        in_line = False
        for ids, others in blocks:
            if len(ids):
                yield (ids, others), in_line
                in_line = bool(ids[-1])

    return ordered_map(lambda job: spell(job[0][0], words, job[0][1], job[1], indent), placed(), threads)

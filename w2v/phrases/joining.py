"""The one joiner of phrases, which works on ids; and the way from ids back to text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from w2v.arrays import Ids, Numbers
from w2v.corpus.spell import spell
from w2v.parallel import ordered_map
from w2v.phrases.scan import PhraseIndex, add_joined
from w2v.words import Words

MOST_WORDS = 255  # in a phrase


class IdBlock(NamedTuple):
    """A stretch of text, in which 0 ends a line. The id ~i stands for others[i], which is in no phrase."""

    ids: Ids
    others: Words


class Runs(NamedTuple):
    """Sequences of positive ids, end to end."""

    ids: Ids
    lengths: Numbers

    @classmethod
    def of(cls, runs: Sequence[Sequence[str]], words: Words) -> Self:
        """Their words are added to `words`."""
        ids = np.array([words.add(word) for run in runs for word in run], np.int32)
        return cls(ids, np.array(list(map(len, runs)), np.int64))


class Joiner:
    """From left to right, replaces the longest of `runs` that it meets by that run's id in `joined`."""

    def __init__(self, runs: Runs, joined: Ids) -> None:
        self._index = PhraseIndex(runs.ids, runs.lengths, joined)

    @classmethod
    def spelling(cls, runs: Runs, words: Words) -> Self:
        """Each run becomes its words with _ between them, and that word is added to `words`."""
        return cls(runs, add_joined(runs.ids, runs.lengths, words))

    def join(self, ids: Ids) -> Ids:
        """For whole lines, so that the last id is 0."""
        joined, _ = self._index.join(ids)
        return joined

    def __call__(self, blocks: Iterable[IdBlock]) -> Iterator[IdBlock]:
        """For blocks that are cut anywhere. The last must end a line, which settles everything before it."""
        waiting = np.zeros(0, np.int32)
        for block in blocks:
            ids = np.concatenate([waiting, block.ids])
            joined, settled = self._index.join(ids)
            waiting = ids[settled:]
            yield IdBlock(joined, block.others)


def apply_passes(blocks: Iterable[IdBlock], joiners: Iterable[Joiner]) -> Iterable[IdBlock]:
    for joiner in joiners:
        blocks = joiner(blocks)
    return blocks


def as_text(blocks: Iterable[IdBlock], words: Words, indent: bool, threads: int) -> Iterator[memoryview]:
    def placed() -> Iterator[tuple[IdBlock, bool]]:
        in_line = False
        for block in blocks:
            if len(block.ids):
                yield block, in_line
                in_line = bool(block.ids[-1])

    def spell_block(job: tuple[IdBlock, bool]) -> memoryview:
        block, in_line = job
        return spell(block.ids, words, block.others, in_line, indent)

    return ordered_map(spell_block, placed(), threads)

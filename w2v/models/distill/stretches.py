"""Chooses the short stretches of a corpus that the encoder will read, in flat memory."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, Any, NamedTuple

import numpy as np

from w2v.arrays import Doubles, Ids, Numbers
from w2v.corpus.ids import BLOCK_IDS, IdFile, parse
from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Corpus, Text
from w2v.corpus.tokenise import Tokens
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError
from w2v.events import Progress
from w2v.ragged import Ragged, cut, line_lengths


class Parts(Text):
    """A text that notes where each of the caller's paths ends, so that a small one can get its share."""

    def __init__(self, corpus: Corpus, options: CorpusOptions) -> None:
        items: Iterator[Any] = iter([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
        first = list(islice(items, 1))
        self.paths = [*first, *items] if first and isinstance(first[0], str | os.PathLike) else []
        super().__init__(self.paths or chain(first, items), options)
        self.ends: list[int] = []  # in tokens

    def tokens(self) -> Iterator[Tokens]:
        length = 0
        for blocks in [Text(path, self.options).tokens() for path in self.paths] or [super().tokens()]:
            for block in blocks:
                length += len(block.ids)
                yield block
            self.ends.append(length)


class Uses(NamedTuple):
    stretches: Ragged
    places: Numbers  # of the word in each stretch, from the stretch's start


@dataclass(frozen=True)
class ParsedText:
    """Every token is kept, however rare, since the encoder should read the text as it was written."""

    found: Vocabulary
    ids: IdFile
    part_ends: Numbers

    @classmethod
    def read(cls, text: Parts, file: IO[bytes], progress: Progress) -> "ParsedText":
        found, ids = parse(text, file, progress)
        if len(found) == 1:
            raise InputError(f"{text.name} holds no text: 0 tokens, 0 words")
        return cls(found, ids, np.array(text.ends))

    def sample(self, word_weights: Doubles, longest: int, count: int, seed: int) -> Ragged:
        """Cuts the lines into stretches, and draws `count` of them, or all.

        A stretch's chance follows the sum of its words' weights, over the length of its part of the corpus.
        """
        part_lengths = np.diff(self.part_ends, prepend=0)
        reservoir = Reservoir(count, seed)
        for offset, block in self._blocks():
            lines = line_lengths(np.pad(block, (0, 1)))
            starts, lengths = cut(np.cumsum(lines + 1) - (lines + 1), lines, longest)
            weights = np.add.reduceat(np.where(block > 0, word_weights[block], 0), starts)
            parts = np.searchsorted(self.part_ends, offset + starts, side="right")
            reservoir.offer(offset + starts, lengths, weights / part_lengths[parts])
        return Ragged(np.concatenate([np.zeros(0, np.int64), *self._read(reservoir)]), reservoir.lengths)

    def uses(self, word: int, reach: int, count: int, seed: int) -> Uses:
        """Draws `count` uses of the word, or all, each with up to `reach` words of its line on each side."""
        reservoir = Reservoir(count, seed)
        for offset, block in self._blocks():
            starts = offset + np.flatnonzero(block == word) - reach
            reservoir.offer(starts, np.full(len(starts), 2 * reach + 1), np.ones(len(starts)))
        windows = np.array(list(self._read(reservoir)), np.int64)
        before = np.logical_and.accumulate(windows[:, :reach][:, ::-1] > 0, axis=1)[:, ::-1]
        onwards = np.logical_and.accumulate(windows[:, reach:] > 0, axis=1)
        is_in_line = np.hstack([before, onwards])
        return Uses(Ragged(windows[is_in_line], is_in_line.sum(axis=1)), before.sum(axis=1))

    def _blocks(self) -> Iterator[tuple[int, Ids]]:
        return zip(range(0, self.ids.length, BLOCK_IDS), self.ids.blocks(), strict=True)

    def _read(self, reservoir: "Reservoir") -> Iterator[Ids]:
        starts, ends = reservoir.starts, reservoir.starts + reservoir.lengths
        return map(self.ids.read, starts.tolist(), ends.tolist())


class Reservoir:
    """A weighted sample of a stream of ranges, without replacement (Efraimidis and Spirakis, 2006).

    It keeps those with the lowest keys, in their order. A key is an exponential variate over the weight.
    """

    def __init__(self, count: int, seed: int) -> None:
        self.count, self.random = count, np.random.default_rng(seed)
        self.starts = self.lengths = np.zeros(0, np.int64)
        self.keys = np.zeros(0)

    def offer(self, starts: Numbers, lengths: Numbers, weights: Doubles) -> None:
        wanted = weights > 0
        keys = np.append(self.keys, self.random.exponential(1 / weights[wanted]))
        kept = np.arange(len(keys))
        if len(keys) > self.count:
            kept = np.sort(np.argpartition(keys, self.count)[: self.count])
        self.keys = keys[kept]
        self.starts = np.append(self.starts, starts[wanted])[kept]
        self.lengths = np.append(self.lengths, lengths[wanted])[kept]

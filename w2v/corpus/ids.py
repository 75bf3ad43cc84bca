"""Parses a corpus once, into a file of 32-bit word ids in which 0 ends a line."""

import operator
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import IO, NamedTuple

import numpy as np

from w2v.arrays import Ids, Mask, Numbers
from w2v.corpus.renumber import renumber
from w2v.corpus.scratch import read_into, write_at
from w2v.corpus.text import Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.events import Progress, Reading
from w2v.parallel import ordered_map
from w2v.words import Words

BLOCK_IDS = 1 << 18  # a megabyte, which stays in a core's cache


@dataclass(frozen=True)
class IdFile:
    file: IO[bytes]
    length: int

    def read(self, start: int, stop: int) -> Ids:
        """Places beyond either end of the file hold 0."""
        ids = np.zeros(stop - start, np.int32)
        first, end = max(start, 0), min(stop, self.length)
        if first < end:
            read_into(self.file, 4 * first, ids[first - start : end - start])
        return ids

    def write(self, start: int, ids: Ids) -> None:
        write_at(self.file, 4 * start, ids)

    def blocks(self) -> Iterator[Ids]:
        for start in range(0, self.length, BLOCK_IDS):
            yield self.read(start, min(start + BLOCK_IDS, self.length))

    def line_lengths(self) -> Iterator[Numbers]:
        last_end = -1  # relative to the block
        for block in self.blocks():
            ends = np.append(last_end, np.flatnonzero(block == 0))
            yield np.diff(ends) - 1
            last_end = ends[-1] - len(block)

    def checksum(self) -> int:
        return reduce(lambda checksum, block: zlib.crc32(block.data, checksum), self.blocks(), 0)


class Renumbered(NamedTuple):
    ids: IdFile
    lines: int  # that hold a word
    has_neighbour: Mask  # [word, 0]: on some line a word stands before it; [word, 1]: after it


def parse(text: Text, file: IO[bytes], progress: Progress) -> tuple[Vocabulary, IdFile]:
    """Counts every distinct token, and numbers them in order of first appearance."""
    words, counts, length = Words([text.line_end]), np.zeros(1, np.int64), 0

    def number_blocks() -> Iterator[Callable[[], None]]:
        """Only this part must go in order. It handles each block's distinct words, and no tokens."""
        nonlocal length
        for block in text.tokens():
            numbers = words.find_all(block.words, add=True)
            if len(words) > len(counts):
                counts.resize(len(words) * 9 // 8, refcheck=False)
            np.add.at(counts, numbers, block.counts)
            yield partial(write_block, length, numbers, block.ids)
            length += len(block.ids)
            progress(Reading(length - int(counts[0])))

    def write_block(start: int, numbers: Ids, ids: Ids) -> None:
        write_at(file, 4 * start, numbers.take(ids))

    _call_on_threads(number_blocks())
    return Vocabulary(words, counts[: len(words)]), IdFile(file, length)


def restrict(ids: IdFile, numbers: Ids, word_count: int, keeps_lines: bool) -> Renumbered:
    """Rewrites each id as numbers[id], in place. Ids that become -1 go, and so do lines left empty,
    unless it `keeps_lines`."""
    has_neighbour = np.zeros((word_count, 2), np.uint8)
    length = lines = last = 0

    def renumber_block(start: int) -> tuple[Ids, int]:
        block = ids.read(start, min(start + BLOCK_IDS, ids.length))
        return renumber(block, numbers, keeps_lines, has_neighbour)

    def join_blocks() -> Iterator[Callable[[], None]]:
        """A block only ever moves back, over blocks that have been read."""
        nonlocal length, lines, last
        for kept, block_lines in ordered_map(renumber_block, range(0, ids.length, BLOCK_IDS)):
            if len(kept) and last == kept[0] == 0 and not keeps_lines:
                kept = kept[1:]
            if not len(kept):
                continue
            if last and kept[0]:
                has_neighbour[last, 1] = has_neighbour[kept[0], 0] = 1
            lines += block_lines + bool(last and not kept[0])
            yield partial(ids.write, length, kept)
            length, last = length + len(kept), int(kept[-1])

    _call_on_threads(join_blocks())
    ids.file.truncate(4 * length)
    return Renumbered(IdFile(ids.file, length), lines, has_neighbour.view(np.bool_))


def _call_on_threads(calls: Iterator[Callable[[], None]]) -> None:
    for _ in ordered_map(operator.call, calls):
        pass

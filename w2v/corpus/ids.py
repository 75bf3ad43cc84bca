"""Parses a corpus once, into a file of 32-bit word ids in which 0 ends a line."""

import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from typing import IO

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.renumber import renumber
from w2v.corpus.text import Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.events import Progress, Reading
from w2v.words import Words

BLOCK_IDS = 1 << 18


@dataclass(frozen=True)
class IdFile:
    file: IO[bytes]
    length: int

    def read(self, start: int, stop: int) -> NDArray[np.int32]:
        """Places beyond either end of the file hold 0."""
        ids = np.zeros(stop - start, np.int32)
        for at in range(max(start, 0), min(stop, self.length), BLOCK_IDS):
            os.preadv(self.file.fileno(), [ids[at - start :][:BLOCK_IDS].data], 4 * at)
        return ids

    def blocks(self) -> Iterator[NDArray[np.int32]]:
        for start in range(0, self.length, BLOCK_IDS):
            yield self.read(start, min(start + BLOCK_IDS, self.length))

    def line_lengths(self) -> Iterator[NDArray[np.int64]]:
        last_end = -1  # relative to the block
        for block in self.blocks():
            ends = np.append(last_end, np.flatnonzero(block == 0))
            yield np.diff(ends) - 1
            last_end = ends[-1] - len(block)

    def checksum(self) -> int:
        return reduce(lambda checksum, block: zlib.crc32(block.data, checksum), self.blocks(), 0)


def parse(text: Text, file: IO[bytes], progress: Progress) -> tuple[Vocabulary, IdFile]:
    """Counts every distinct token, and numbers them in order of first appearance."""
    words = Words([text.line_end])
    counts = np.zeros(1, np.int64)
    length = 0
    for block in text.tokens():
        numbers = words.find_all(block.words, add=True)
        if len(words) > len(counts):
            counts.resize(len(words) * 9 // 8, refcheck=False)
        counts[numbers] += block.counts
        file.write(numbers.take(block.ids).data)
        length += len(block.ids)
        progress(Reading(length - int(counts[0])))
    file.flush()
    return Vocabulary(words, counts[: len(words)]), IdFile(file, length)


def restrict(ids: IdFile, numbers: NDArray[np.int32], keeps_lines: bool) -> tuple[IdFile, int]:
    """Rewrites each id as numbers[id], in place. Ids that become -1 go, and so do lines left empty,
    unless it `keeps_lines`. Returns the new file, and the number of lines that hold a word.
    """
    ids.file.seek(0)
    length = lines = last = 0
    for block in ids.blocks():
        if len(kept := renumber(block, numbers, last, keeps_lines)):
            ids.file.write(kept.data)
            lines += int(np.count_nonzero((kept == 0) & (np.append(np.int32(last), kept[:-1]) != 0)))
            length, last = length + len(kept), int(kept[-1])
    ids.file.truncate()
    ids.file.flush()
    return IdFile(ids.file, length), lines

"""The words to train, with their counts, and the C tool's file for them."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np

from w2v.arrays import Numbers
from w2v.errors import InputError
from w2v.io.inputs import PathLike, display_name
from w2v.io.lines import read_lines
from w2v.io.outputs import write_numbered
from w2v.words import END_OF_LINE, Words

ENTRY = re.compile(r"([^ \t]+)[ \t]+([0-9]{1,18})")


@dataclass(frozen=True)
class Vocabulary:
    """Word 0 is always the line end."""

    words: Words
    counts: Numbers

    def __len__(self) -> int:
        return len(self.words)

    def most_frequent(self, min_count: int, limit: int | None = None, always: Words | None = None) -> Self:
        """The words that reach `min_count`, by falling count. Ties keep their order.

        Those in `always` stay however rare they are, and come first when there is a `limit`.
        """
        is_sure = np.zeros(len(self), np.bool_)
        if always:
            numbers = self.words.find_all(always)
            is_sure[numbers[numbers > 0]] = True
        kept = 1 + np.flatnonzero((self.counts[1:] >= max(min_count, 1)) | is_sure[1:])
        kept = kept[np.argsort(-self.counts[kept], kind="stable")]
        if limit is not None:
            kept = kept[is_sure[kept] | (np.cumsum(~is_sure[kept]) <= limit - is_sure.sum())]
        return self.take(np.append(0, kept))

    def take(self, numbers: Numbers) -> Self:
        return type(self)(self.words.take(numbers), self.counts[numbers])

    def without(self, other: Self) -> Self:
        """The words that `other` lacks, after a line end with no count."""
        rest = self.take(np.append(0, np.flatnonzero(other.words.find_all(self.words) < 0)))
        rest.counts[0] = 0
        return rest

    def plus(self, other: Self) -> Self:
        """The words of both, with their counts added."""
        words = self.words.take(np.arange(len(self)))
        numbers = words.find_all(other.words, add=True)
        counts = np.pad(self.counts, (0, len(words) - len(self)))
        counts[numbers] += other.counts
        return type(self)(words, counts)

    def save(self, path: PathLike) -> None:
        write_numbered(path, self.words.joined(), self.counts.tolist())

    @classmethod
    def read(cls, path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Self:
        counts: dict[str, int] = {}
        for place, line in read_lines(path, encoding, errors):
            if not (entry := ENTRY.fullmatch(line)):
                raise InputError(f"{place}: expected a word, a space and a count, but found {line[:60]!r}")
            if entry[1] in counts:
                raise InputError(f"{place}: {entry[1]!r} is listed twice")
            counts[entry[1]] = int(entry[2])
        if not counts:
            raise InputError(f"{display_name(path)} lists no words")
        counts = {END_OF_LINE: 0} | counts
        return cls(Words(counts), np.array(list(counts.values()), np.int64))

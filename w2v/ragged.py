"""Lists of numbers of different lengths in one array: the words of each line, or the pieces of each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Mask, Numbers


@dataclass(frozen=True, eq=False)
class Ragged:
    items: Numbers  # end to end
    lengths: Numbers

    @classmethod
    def singles(cls, items: Numbers) -> Self:
        return cls(items, np.ones(len(items), np.int64))

    @classmethod
    def of_lines(cls, ids: NDArray[np.integer]) -> Self:
        """From ids in which 0 ends each line."""
        return cls(ids[ids != 0].astype(np.int64), line_lengths(ids))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(
            np.concatenate([part.items for part in parts]), np.concatenate([part.lengths for part in parts])
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Numbers:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def owners(self) -> Numbers:
        """The list of each item."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def as_lines(self) -> NDArray[np.int32]:
        """The reverse of `of_lines`."""
        return np.insert(self.items.astype(np.int32), self.lengths.cumsum(), 0)

    def take(self, chosen: NDArray[np.integer] | Mask | slice) -> Self:
        """Some of the lists. They may repeat."""
        lengths = self.lengths[chosen]
        return type(self)(self.items[places_in(self.starts[chosen], lengths)], lengths)

    def only(self, is_kept: Mask) -> Self:
        """All the lists, with some of their items."""
        return type(self)(self.items[is_kept], np.bincount(self.owners[is_kept], minlength=len(self)))

    def split(self, items: int) -> Iterator[Self]:
        """Groups of whole lists, each with about that many items."""
        firsts = np.flatnonzero(np.diff(self.starts // items, prepend=-1))
        return (self.take(slice(first, end)) for first, end in pairwise([*firsts, len(self)]))


def line_lengths(ids: NDArray[np.integer]) -> Numbers:
    """Without the 0 that ends each line."""
    lengths = np.flatnonzero(ids == 0)
    lengths[1:] -= lengths[:-1] + 1
    return lengths


def places_in(starts: Numbers, lengths: Numbers) -> Numbers:
    """The ranges that have these starts and lengths, end to end."""
    places: Numbers = (starts - (lengths.cumsum() - lengths)).repeat(lengths)
    places += np.arange(len(places))
    return places


def cut(starts: Numbers, lengths: Numbers, longest: int) -> tuple[Numbers, Numbers]:
    """The starts and lengths that result when each range is cut into as few equal parts as will do."""
    counts = -(-lengths // longest)
    ranks = places_in(np.zeros_like(counts), counts)
    starts, lengths, counts = (np.repeat(each, counts) for each in (starts, lengths, counts))
    begins, ends = lengths * ranks // counts, lengths * (ranks + 1) // counts
    return starts + begins, ends - begins

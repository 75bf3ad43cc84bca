"""Lists of different lengths in one array: the words of each stretch, or the pieces of each word."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from w2v.arrays import Numbers


@dataclass(frozen=True)
class Runs:
    items: Numbers  # end to end
    lengths: Numbers

    @classmethod
    def singles(cls, items: Numbers) -> Self:
        return cls(items, np.ones(len(items), np.int64))

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Numbers:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def owners(self) -> Numbers:
        """The run of each item."""
        return np.repeat(np.arange(len(self)), self.lengths)

    def take(self, numbers: Numbers) -> Self:
        lengths = self.lengths[numbers]
        return type(self)(self.items[places_in(self.starts[numbers], lengths)], lengths)


def places_in(starts: Numbers, lengths: Numbers) -> Numbers:
    """The ranges that have these starts and lengths, end to end."""
    places: Numbers = np.arange(lengths.sum()) + np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return places


def cut(starts: Numbers, lengths: Numbers, longest: int) -> tuple[Numbers, Numbers]:
    """The starts and lengths that result when each range is cut into as few equal parts as will do."""
    counts = -(-lengths // longest)
    ranks = places_in(np.zeros_like(counts), counts)
    starts, lengths, counts = (np.repeat(each, counts) for each in (starts, lengths, counts))
    begins, ends = lengths * ranks // counts, lengths * (ranks + 1) // counts
    return starts + begins, ends - begins

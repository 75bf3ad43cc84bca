"""Draws a bootstrap sample of a corpus: as many lines as it has, with replacement."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import IO

import numpy as np

from w2v.arrays import Ids, Numbers
from w2v.corpus.ids import BLOCK_IDS, IdFile, restrict
from w2v.corpus.prepare import Prepared
from w2v.errors import InputError, option

FEWEST_LINES = 10  # of equal length. With fewer, the samples say little about other text of the same kind


def resample(corpus: Prepared, file: IO[bytes], seed: int) -> Prepared:
    """The sample, in `file`. It keeps the vocabulary of the whole text, so that all samples share one."""
    lengths = np.concatenate(list(corpus.ids.line_lengths())) + 1  # with the line end
    # Kish's effective sample size: one huge line among many short ones counts as about one.
    effective_lines = float(lengths.sum()) ** 2 / np.square(lengths, dtype=np.float64).sum()
    if effective_lines < FEWEST_LINES:
        raise InputError(
            f"{option('resample', True)} draws whole lines, but the text is in too few: the longest holds "
            f"{lengths.max() - 1:,} of the {corpus.counts.sum():,} words; "
            "put each sentence, paragraph or document on a line of its own"
        )
    word_count = len(corpus.vocabulary)
    counts = np.zeros(word_count, np.int64)
    for block in _drawn_lines(corpus.ids, lengths, np.random.default_rng(seed)):
        file.write(block.data)
        np.add.at(counts, block, 1)
    file.flush()
    unchanged = np.arange(word_count, dtype=np.int32)
    ids, lines, has_neighbour = restrict(IdFile(file, int(counts.sum())), unchanged, word_count, False)
    counts[0] = 0
    return replace(corpus, ids=ids, counts=counts, lines=lines, has_neighbour=has_neighbour)


def _drawn_lines(ids: IdFile, lengths: Numbers, random: np.random.Generator) -> Iterator[Ids]:
    """The file is read once, in order. Each block gives its lines that were drawn at least once, then those
    drawn at least twice, and so on, so that a line's copies lie apart."""
    draws = np.bincount(random.integers(len(lengths), size=len(lengths)), minlength=len(lengths))
    starts = np.append(0, np.cumsum(lengths))
    block_lines = np.searchsorted(starts, np.arange(0, ids.length, BLOCK_IDS))
    for first, stop in pairwise(np.unique(np.append(block_lines, len(lengths))).tolist()):
        block = ids.read(int(starts[first]), int(starts[stop]))
        copies = np.repeat(draws[first:stop], lengths[first:stop])
        while (is_drawn := copies > 0).any():
            block, copies = block[is_drawn], copies[is_drawn] - 1
            yield block

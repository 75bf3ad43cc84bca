"""`corpus.prepare` for a text of which each rank reads a share."""

import warnings
from collections import Counter
from collections.abc import Callable
from itertools import chain
from typing import IO

import numpy as np

from w2v.arrays import Numbers
from w2v.corpus.ids import IdFile, parse, restrict
from w2v.corpus.prepare import Prepared, checked_vocabulary, kept_counts
from w2v.corpus.text import Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.cluster.dealing import SpreadIds, joined_checksum
from w2v.engine.cluster.ranks import Ranks
from w2v.errors import W2VWarning
from w2v.events import Counted, Event, Progress, Reading
from w2v.words import END_OF_LINE, Words, line_spans

Packed = tuple[bytearray, Numbers]


def prepare_shares(
    ranks: Ranks,
    text: Text,
    files: tuple[IO[bytes], IO[bytes]],
    choose: Callable[[Vocabulary], Vocabulary],
    progress: Progress,
    *,
    needs_checksum: bool,
    needs_line_lengths: bool,
) -> tuple[Prepared, IdFile]:
    """The whole text, whose ids are yet to be dealt into the second file; and this rank's ids, in the first.

    Only the first rank calls `choose`, and holds the counts of all the distinct tokens.
    """

    def report(event: Event) -> None:
        ranks.check()
        if isinstance(event, Reading):
            progress(Reading(event.tokens * ranks.count))  # an estimate, since ranks read without talking

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        found, part = parse(text, files[0], report)
    messages = [(issubclass(each.category, W2VWarning), str(each.message)) for each in caught]
    for is_ours, message in dict.fromkeys(chain.from_iterable(ranks.gather(messages))):
        warnings.warn(message, W2VWarning if is_ours else UserWarning, stacklevel=2)

    everything = _add_up(ranks, found)
    chosen = None
    if ranks.is_first:
        chosen = int(everything.counts[1:].sum()), _packed(checked_vocabulary(text, everything, choose))
    del everything
    tokens, packed = ranks.broadcast(chosen)
    vocabulary = _unpacked(packed)

    numbers = vocabulary.words.find_all(found.words)
    counts = kept_counts(found, numbers, len(vocabulary))
    part, lines, has_neighbour = restrict(part, numbers, len(vocabulary), text.keeps_lines)
    sizes = np.array([part.length, lines])
    for values in (counts, has_neighbour, sizes):
        ranks.add_up(values)
    length, lines = sizes.tolist()
    crc32 = joined_checksum(ranks.gather_everywhere((part.checksum(), part.length))) if needs_checksum else 0
    ids = SpreadIds(files[1], length, crc32, _line_counts(ranks, part) if needs_line_lengths else {})
    summary = Counted(tokens, int(counts.sum()), len(vocabulary) - 1, int(vocabulary.counts.sum()))
    progress(summary)
    return Prepared(vocabulary, ids, counts, lines, has_neighbour, summary), part


def _add_up(ranks: Ranks, found: Vocabulary) -> Vocabulary:
    """On the first rank. Words stay in the order of their first appearance, which settles ties."""
    words, counts = Words([END_OF_LINE]), np.zeros(1, np.int64)
    for share in map(_unpacked, ranks.gather(_packed(found))):
        numbers = words.find_all(share.words, add=True)
        counts = np.pad(counts, (0, len(words) - len(counts)))
        counts[numbers] += share.counts
    return Vocabulary(words, counts)


def _line_counts(ranks: Ranks, part: IdFile) -> dict[int, int]:
    counts: Counter[int] = Counter()
    for lengths in part.line_lengths():
        distinct, repeats = np.unique(lengths, return_counts=True)
        counts.update(dict(zip(distinct.tolist(), repeats.tolist(), strict=True)))
    return sum(map(Counter, ranks.gather_everywhere(counts)), Counter())


def _packed(vocabulary: Vocabulary) -> Packed:
    """As bytes, so that no Python string is made of each word."""
    return vocabulary.words.joined(), vocabulary.counts


def _unpacked(packed: Packed) -> Vocabulary:
    (text, counts), words = packed, Words()
    words.expect(len(counts))
    words.add_spans(text, line_spans(text))
    return Vocabulary(words, counts)

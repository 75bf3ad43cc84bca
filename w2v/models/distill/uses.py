"""A vector for each use of one word."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from w2v.arrays import Floats
from w2v.errors import InputError, UnknownWordError
from w2v.models.distill.stretches import ParsedText, Uses
from w2v.ragged import Ragged
from w2v.vectors.search.lookup import Lookup
from w2v.words import Words

if TYPE_CHECKING:
    from w2v.models.distill.encoder import Encoder

READ_REACH = 20  # words on each side that the encoder reads: a long sentence in all
KEY_REACH = 3  # and that the key shows, which must fit in a plot


def find_uses(text: ParsedText, word: str, count: int, seed: int) -> Uses:
    lookup = Lookup(text.found.words)
    if (number := lookup.find(word)) <= 0:
        raise UnknownWordError(word, lookup.close_to(word))
    lookup.report_case_matches({word: number})
    return text.uses(number, READ_REACH, count, seed)


def keys_of(uses: Uses, words: Words) -> Words:
    """Such as learned_to_[play]_the_piano. The second use with the same words ends in #2."""
    keys, seen = Words(), Counter[str]()
    stretches = np.split(uses.stretches.items, uses.stretches.starts[1:])
    for stretch, place in zip(stretches, uses.places.tolist(), strict=True):
        before = words.take(stretch[:place][-KEY_REACH:])
        word, *after = words.take(stretch[place:][: KEY_REACH + 1])
        key = plain = "_".join([*before, f"[{word}]", *after])
        while key in keys:
            seen[plain] += 1
            key = f"{plain}#{seen[plain] + 1}"
        keys.add(key)
    return keys


def use_vectors(encoder: "Encoder", uses: Uses, words: Words) -> Floats:
    """The mean hidden state of the word's pieces in each use."""
    distinct, numbers = np.unique(uses.stretches.items, return_inverse=True)
    pieces, stretches = encoder.pieces(words.take(distinct)), Ragged(numbers, uses.stretches.lengths)
    places = stretches.starts + uses.places
    word = numbers[places[0]]
    if not encoder.can_read(pieces)[word]:
        raise InputError(f"the model lacks a character of {words[int(distinct[word])]!r}")
    groups = np.full(len(numbers), -1)
    groups[places] = np.arange(len(places))
    return encoder.encode(pieces, stretches, groups, len(places), "Encoding uses").groups

"""Takes the punctuation out of some of a block's distinct words, as `strip_punctuation` would out of all."""

import numpy as np

from w2v.arrays import Ids, Numbers
from w2v.corpus.preprocess import normaliser
from w2v.corpus.tokenise import tokenise
from w2v.ragged import Ragged
from w2v.transform.trim import trim
from w2v.words import Words


def trimmed(words: Words, chosen: Numbers) -> Numbers | None:
    """The number of each chosen word without the punctuation around it; None if they hold no punctuation.

    New ones are added to `words`.
    """
    text = words.take(chosen).joined()
    spaced = _to_spaces(text)
    return None if spaced == text else trim(text, spaced, len(chosen), words)


def split_at_punctuation(words: Words, chosen: Numbers, ids: Ids) -> Ids:
    """`ids` with each chosen word replaced by its pieces, which are added to `words`. Mere punctuation stays,
    and so is counted as unknown."""
    count = len(words)
    found, _, found_ids = tokenise(_to_spaces(words.take(chosen).joined()), "\n")
    pieces = Ragged.of_lines(words.find_all(found, add=True)[found_ids])
    # Word i becomes list choices[i] of `replacements`, which for most is the word itself.
    replacements, choices = Ragged.concatenate([Ragged.singles(np.arange(count)), pieces]), np.arange(count)
    has_pieces = np.flatnonzero(pieces.lengths)
    choices[chosen[has_pieces]] = count + has_pieces
    return replacements.take(choices).take(ids).items.astype(np.int32)


def _to_spaces(text: bytearray) -> bytes:
    return bytes(normaliser(lowercase=False, strip_punctuation=True)(text))

"""Finds a typed word among the stored ones."""

import unicodedata
import warnings
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from w2v.errors import InputError, UnknownWordError, W2VWarning
from w2v.vectors.search.edits import Spellings
from w2v.vectors.storage.table import Numbers
from w2v.words import Words, line_spans

SUGGESTED_AMONG = 100_000  # the first words, which in most files are the most frequent


def fold(text: str) -> str:
    """One spelling for all letter cases and Unicode forms."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))  # İ, as --lowercase has it


class Lookup:
    def __init__(self, words: Words) -> None:
        self.words = words

    def find(self, word: str) -> int:
        """The row that is spelled exactly so, or else as in `find_folded`."""
        row = self.words.find(word)
        return row if row >= 0 else self.find_folded(word)

    def find_folded(self, word: str) -> int:
        """The first row that differs at most in case and Unicode form, or -1."""
        folded, rows = self._folded
        number = folded.find(fold(word))
        return int(rows[number]) if number >= 0 else -1

    def require(self, word: str) -> int:
        if (row := self.find(word)) < 0:
            raise UnknownWordError(word, self.close_to(word))
        return row

    def find_listed(self, words: Iterable[str]) -> Numbers:
        """The distinct rows of a list of words, in order, with a warning of those that have none."""
        rows = {word: self.find(word) for word in words}
        missing = [word for word, row in rows.items() if row < 0]
        if len(missing) == len(rows):
            raise InputError(f"none of the {len(rows):,} listed words is in the vocabulary")
        if missing:
            message = f"{len(missing):,} of {len(rows):,} listed words are not in the vocabulary"
            warnings.warn(f"{message}, such as {missing[0]!r}", W2VWarning, stacklevel=3)
        return np.array(sorted(set(rows.values()) - {-1}), np.int64)

    def close_to(self, word: str, most: int = 3) -> list[str]:
        """Words within one or two edits, the nearest and earliest first."""
        allowed = 1 if len(word) < 4 else 2
        typed = Spellings(fold(word) + "\n")
        rows = np.flatnonzero(abs(self._spellings.lengths - typed.lengths[0]) <= allowed)
        edits = typed.distances(np.zeros_like(rows), self._spellings, rows)
        rows, edits = rows[edits <= allowed], edits[edits <= allowed]
        return [self.words[row] for row in rows[np.argsort(edits, kind="stable")[:most]]]

    def folded_text(self, stop: int | None = None) -> str:
        return fold(self.words.joined(0, stop).decode("utf-8", "surrogateescape"))

    @cached_property
    def is_lower_case(self) -> bool:
        text = self.words.joined().decode("utf-8", "surrogateescape")
        return text == text.lower()

    @cached_property
    def _folded(self) -> tuple[Words, Numbers]:
        text, folded = self.folded_text().encode("utf-8", "surrogateescape"), Words()
        folded.expect(len(self.words))
        return folded, np.flatnonzero(folded.add_spans(text, line_spans(text)))

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.folded_text(SUGGESTED_AMONG))

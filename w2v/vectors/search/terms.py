"""The words of a query as numbers, whether or not they have rows."""

from typing import Literal

import numpy as np

from w2v.arrays import Numbers
from w2v.errors import InputError, UnknownWordError
from w2v.vectors.search.lookup import Lookup
from w2v.vectors.storage.table import Table
from w2v.vectors.subwords import Subwords
from w2v.words import Words

# "usual" is the exact spelling if there is one, and otherwise "folded": the first in any case or form.
Match = Literal["usual", "exact", "folded"]

SUGGESTED_WORDS = 10  # suggestions for one unknown word take as long as dozens of queries in a batch


class Terms:
    """A word's number is its row. With a subword model, unseen words get numbers past the last row.

    It remembers those words, and what there is to tell the user, so each job makes one of its own.
    """

    def __init__(
        self, table: Table, lookup: Lookup, subwords: Subwords | None, match: Match = "usual"
    ) -> None:
        self.table, self.lookup, self.subwords, self.match = table, lookup, subwords, match
        self.unseen = Words()
        self.suggestions_left = SUGGESTED_WORDS
        self.inexact: dict[str, int] = {}  # typed words that have a row under another spelling

    def find_row(self, word: str) -> int:
        """-1 for a word that is not in the vocabulary."""
        if self.match == "folded":
            return self.lookup.find_folded(word)
        row = self.lookup.words.find(word)
        if row < 0 and self.match == "usual" and (row := self.lookup.find(word)) >= 0:
            self.inexact[word] = row
        return row

    def find(self, word: str) -> int:
        """-1 for a word without a vector."""
        row = self.find_row(word)
        if row >= 0 or self.subwords is None or not word:
            return row
        if self.match != "exact" and self.lookup.is_lower_case:
            word = word.lower()
        if word not in self.unseen:
            vector = self.subwords.compose(Words([word]))
            if Table.of(vector).first_not_finite() is not None:
                raise InputError(f"the model is damaged: the vector of {word!r} is not finite")
            if not vector.any():  # none of its n-grams was ever trained
                return -1
        return len(self.table) + self.unseen.add(word)

    def find_all(self, tokens: Words) -> Numbers:
        """Like `find` with the usual match, but many times faster, for tokens without white space."""
        numbers = self.lookup.words.find_all(tokens).astype(np.int64)
        if len(inexact := np.flatnonzero(numbers < 0)):
            numbers[inexact] = self.lookup.find_inexact(tokens.take(inexact))
            matched = inexact[numbers[inexact] >= 0]
            self.inexact.update(zip(tokens.take(matched)[:], numbers[matched].tolist(), strict=True))
        if self.subwords is not None:
            for place in np.flatnonzero(numbers < 0).tolist():
                numbers[place] = self.find(tokens[place])
        return numbers

    def require_row(self, word: str) -> int:
        if (row := self.find_row(word)) < 0:
            raise self.unknown(word)
        return row

    def require(self, word: str) -> int:
        if (number := self.find(word)) < 0:
            raise self.unknown(word)
        return number

    def unknown(self, word: str) -> UnknownWordError:
        """The error for a word that was not found. Only a job's first few carry suggestions."""
        self.suggestions_left -= 1
        return UnknownWordError(word, self.lookup.close_to(word) if self.suggestions_left >= 0 else None)

    def report_case_matches(self) -> None:
        """Warns of the words that were matched across letter case since the last call."""
        inexact, self.inexact = self.inexact, {}
        self.lookup.report_case_matches(inexact)

    def word(self, number: int) -> str:
        count = len(self.table)
        return self.lookup.words[number] if number < count else self.unseen[number - count]

    def __getitem__(self, numbers: Numbers) -> Table:
        is_unseen = numbers >= len(self.table)
        if self.subwords is None or not is_unseen.any():
            return self.table[numbers]
        values = self.table[np.where(is_unseen, 0, numbers)].values()
        distinct, places = np.unique(numbers[is_unseen] - len(self.table), return_inverse=True)
        values[is_unseen] = self.subwords.compose(self.unseen.take(distinct))[places]
        return Table.of(values)

"""The words of a query as numbers, whether or not they have rows."""

from typing import Literal

import numpy as np

from w2v.errors import InputError, UnknownWordError
from w2v.vectors.search.lookup import Lookup
from w2v.vectors.storage.table import Numbers, Table
from w2v.vectors.subwords import Subwords
from w2v.words import Words

Match = Literal["usual", "exact", "folded"]  # see Lookup


class Terms:
    """A word's number is its row. With a subword model, unseen words get numbers past the last row.

    It remembers those words, so each job makes one of its own.
    """

    def __init__(
        self, table: Table, lookup: Lookup, subwords: Subwords | None, match: Match = "usual"
    ) -> None:
        self.table, self.lookup, self.subwords, self.match = table, lookup, subwords, match
        self.find_row = {"usual": lookup.find, "exact": lookup.words.find, "folded": lookup.find_folded}[
            match
        ]
        self.unseen = Words()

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

    def require(self, word: str) -> int:
        if (number := self.find(word)) < 0:
            raise UnknownWordError(word, self.lookup.close_to(word))
        return number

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

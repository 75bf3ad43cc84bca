"""Finds a typed word among the stored ones."""

import os
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from w2v.arrays import Numbers
from w2v.errors import InputError, SettingError, W2VWarning, option
from w2v.vectors.search.edits import Spellings
from w2v.words import END_OF_LINE, Words, line_spans

SPELLED_AMONG = 100_000  # misspellings are sought among the first words, in most files the most frequent
MOST_SUGGESTIONS = 3  # of each kind
VARIATION_SELECTORS = re.compile("[\ufe00-\ufe0f]")  # they choose how an emoji is drawn
TURKISH_I = "I", "ı"  # a capital and its small letter
TAG = re.compile(r"[_|/][^_|/]+$")  # as in cat_NOUN, cat|NOUN and cat/NN


def same_form(text: str) -> str:
    """One spelling for all Unicode forms."""
    return unicodedata.normalize("NFKC", text)


def fold(text: str) -> str:
    """One spelling for all letter cases and Unicode forms."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    return unicodedata.normalize("NFC", folded.replace("i\u0307", "i"))  # İ, as --lowercase has it


def as_phrase(text: str) -> str:
    """The spelling that a phrase has in a vocabulary: hard_drive for "hard drive"."""
    return "_".join(filter(None, text.split(" ")))


def folded_spellings(word: str) -> Iterator[str]:
    """What a typed word may match once case and Unicode form are ignored, the likeliest first."""
    yield fold(word)
    if " " in word:
        yield fold(as_phrase(word))
    if "I" in word:
        yield fold(word.replace(*TURKISH_I))


def as_words(words: Iterable[object], name: str) -> list[str]:
    """The list that the argument `name` was given. Ids may come as numbers."""
    if isinstance(words, str | os.PathLike):
        raise SettingError(f"{option(name)} must be a list of words, not {words!r}")
    return list(map(str, words))


class KeyIndex:
    """Finds the first row with a key. `keys` has a line for each row, and keys may repeat."""

    def __init__(self, keys: str) -> None:
        text = keys.encode("utf-8", "surrogateescape")
        spans = line_spans(text)
        self.keys = Words()
        self.keys.expect(len(spans))
        self.rows = np.flatnonzero(self.keys.add_spans(text, spans))

    def find(self, key: str) -> int:
        number = self.keys.find(key)
        return int(self.rows[number]) if number >= 0 else -1

    def find_lines(self, keys: str) -> Numbers:
        text = keys.encode("utf-8", "surrogateescape")
        numbers = self.keys.find_spans(text, line_spans(text))
        return np.where(numbers >= 0, self.rows[numbers], -1)


class Lookup:
    """Each `find` method gives a row, or -1."""

    def __init__(self, words: Words) -> None:
        self.words = words

    def find(self, word: str) -> int:
        """The row that is spelled exactly so, or else as in `find_folded`. A space also matches _."""
        if (row := self._find_exact(word)) >= 0:
            return row
        return next((row for row in map(self._by_folded.find, folded_spellings(word)) if row >= 0), -1)

    def find_inexact(self, tokens: Words) -> Numbers:
        """Like `find`, but many times faster, for tokens that hold no white space and have no exact row."""
        text = tokens.joined().decode("utf-8", "surrogateescape")
        rows = self._by_folded.find_lines(fold(text))
        if "I" in text and self._has_dotless_i:
            rows = np.where(rows >= 0, rows, self._by_folded.find_lines(fold(text.replace(*TURKISH_I))))
        return rows

    def find_folded(self, word: str) -> int:
        """The first row that differs at most in case and Unicode form."""
        return self._by_folded.find(fold(word))

    def find_restricting(self, word: str) -> int:
        """For a list that restricts answers. Where case tells words apart, as it does ids, a match across
        case would offer an item that was not listed."""
        if (row := self._find_exact(word)) >= 0:
            return row
        return self._by_form.find(same_form(word)) if self.is_mixed_case else self.find(word)

    def find_listed(self, words: Iterable[str]) -> Numbers:
        """The distinct rows of a restricting list, in rising order, with a warning of unknown words."""
        rows = {word: self.find_restricting(word) for word in as_words(words, "among")}
        missing = [word for word, row in rows.items() if row < 0]
        if len(missing) == len(rows):
            raise InputError(f"none of the {len(rows):,} listed words is in the vocabulary")
        if missing:
            message = f"{len(missing):,} of {len(rows):,} listed words are not in the vocabulary"
            warnings.warn(f"{message}, such as {missing[0]!r}", W2VWarning, stacklevel=3)
        self.report_case_matches(rows)
        return np.array(sorted(set(rows.values()) - {-1}), np.int64)

    def report_case_matches(self, rows: dict[str, int]) -> None:
        """One warning for all the typed words whose rows are spelled in another case."""
        stored = ((word, self.words[row]) for word, row in rows.items() if row >= 0)
        changed = [
            (word, spelling)
            for word, spelling in stored
            if word != spelling and as_phrase(same_form(word)) != as_phrase(same_form(spelling))
        ]
        if changed:
            word, spelling = changed[0]
            message = f"{word!r} is not in the vocabulary, and was read as {spelling!r}"
            if len(changed) > 1:
                message += f"; {len(changed):,} words in all were matched across letter case"
            warnings.warn(message, W2VWarning, stacklevel=4)

    def close_to(self, word: str) -> list[str]:
        """What an unknown word may have meant: itself with or without a tag, and then similar spellings."""
        bare = VARIATION_SELECTORS.sub("", fold(word))
        if not bare:
            return []
        rows = [*self._tagged(bare), *self._misspelled(bare), self.find_folded(TAG.sub("", bare))]
        return [self.words[row] for row in dict.fromkeys(rows) if row >= 0]

    def folded_text(self, stop: int | None = None) -> str:
        """A line for each of the first words."""
        return fold(self._text(stop))

    @cached_property
    def is_lower_case(self) -> bool:
        text = self._text()
        return text == text.lower()

    @cached_property
    def is_mixed_case(self) -> bool:
        text = self._text().replace(END_OF_LINE, "")
        return text != text.lower() and text != text.upper()

    def _find_exact(self, word: str) -> int:
        row = self.words.find(word)
        return self.words.find(as_phrase(word)) if row < 0 and " " in word else row

    def _tagged(self, word: str) -> list[int]:
        """The first rows that hold `word` with no letter or digit beside it, such as cat_NOUN for cat."""
        # The look-behind follows the word, so that the search can skip ahead to the word's first letter.
        pattern = rf"{re.escape(word)}(?<![^\W_].{{{len(word)}}})(?![^\W_])"
        text = self._all_folded
        matches = islice(re.finditer(pattern, text), MOST_SUGGESTIONS)
        return [text.count("\n", 0, match.start()) for match in matches]

    def _misspelled(self, word: str) -> list[int]:
        """Rows within one or two edits, the nearest and earliest first. Some of the word must remain."""
        allowed = min(1 if len(word) < 4 else 2, len(word) - 1)
        typed = Spellings(word + "\n")
        rows = np.flatnonzero(abs(self._spellings.lengths - typed.lengths[0]) <= allowed)
        edits = typed.distances(np.zeros_like(rows), self._spellings, rows)
        rows, edits = rows[edits <= allowed], edits[edits <= allowed]
        nearest: list[int] = rows[np.argsort(edits, kind="stable")[:MOST_SUGGESTIONS]].tolist()
        return nearest

    def _text(self, stop: int | None = None) -> str:
        return self.words.joined(0, stop).decode("utf-8", "surrogateescape")

    @cached_property
    def _all_folded(self) -> str:
        return self.folded_text()

    @cached_property
    def _has_dotless_i(self) -> bool:
        return "ı" in self._all_folded

    @cached_property
    def _by_folded(self) -> KeyIndex:
        return KeyIndex(self._all_folded)

    @cached_property
    def _by_form(self) -> KeyIndex:
        return KeyIndex(same_form(self._text()))

    @cached_property
    def _spellings(self) -> Spellings:
        return Spellings(self.folded_text(SPELLED_AMONG))

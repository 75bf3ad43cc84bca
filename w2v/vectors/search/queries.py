"""From the text of a query to the numbers of its terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from w2v.arrays import Numbers
from w2v.errors import InputError
from w2v.io.lines import split_words
from w2v.vectors.search.terms import Terms

SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}  # a word processor turns a hyphen between spaces into the last
LONGEST_PHRASE = 8  # words; a limit keeps the work on a long query linear


class Query(NamedTuple):
    plus: Sequence[int]
    minus: Sequence[int] = ()


def parse_sum(text: str, terms: Terms) -> Query:
    """Words and phrases to add up, perhaps with + and - between them."""
    if (row := terms.lookup.words.find(text)) >= 0:  # it may hold spaces or signs
        return Query([row])
    tokens = split_words(text)
    if not tokens:
        raise InputError("the query is empty")
    if _has_signs(tokens) and tokens[-1] not in SIGNS:
        return _parse_signed(tokens, terms)
    return Query(_numbers(tokens, terms))


def parse_word(text: str, terms: Terms) -> int:
    """The row of one word or phrase."""
    if terms.find_row(text) < 0 and len(split_words(text)) > 1:
        raise InputError(f"{text!r} is not one word; mutual and approximate neighbours are those of words")
    return terms.require_row(text)


def is_expression(tokens: Sequence[str]) -> bool:
    """Whether words and signs alternate, as in king - man + woman."""
    words, signs = tokens[::2], tokens[1::2]
    return 0 < len(signs) < len(words) and all(sign in SIGNS for sign in signs)


def parse_analogy(text: str | Sequence[str], terms: Terms) -> Query:
    """Three words or phrases, for b - a + c; or any number of them, with + and - between them."""
    if not isinstance(text, str):
        words = text
    elif not _has_signs(tokens := split_words(text)):
        words = _join_phrases(tokens, terms) if len(tokens) > 3 else tokens
    elif tokens[-1] in SIGNS:
        raise InputError(f"{text!r} ends in a sign")
    else:
        return _parse_signed(tokens, terms)
    if len(words) != 3:
        raise InputError(
            f"{text!r} is neither three words nor like 'paris - france + italy', with the spaces"
        )
    a, b, c = map(terms.require, words)
    return Query([b, c], [a])


def padded(lists: Sequence[Sequence[int]]) -> Numbers:
    """The lists as a matrix, filled up with -1."""
    width = max(map(len, lists), default=0)
    filled = [[*numbers, *[-1] * (width - len(numbers))] for numbers in lists]
    return np.array(filled, np.int64).reshape(len(lists), width)


def _has_signs(tokens: list[str]) -> bool:
    return not SIGNS.keys().isdisjoint(tokens)


def _parse_signed(tokens: list[str], terms: Terms) -> Query:
    """A sign applies to the word or phrase that follows it."""
    plus: list[int] = []
    minus: list[int] = []
    sign = 1
    for token in _join_phrases(tokens, terms):
        if token in SIGNS:
            sign *= SIGNS[token]
        else:
            (plus if sign > 0 else minus).append(terms.require(token))
            sign = 1
    return Query(plus, minus)


def _numbers(tokens: list[str], terms: Terms) -> list[int]:
    return [terms.require(word) for word in _join_phrases(tokens, terms)]


def _join_phrases(tokens: list[str], terms: Terms) -> list[str]:
    """Reading from the left, the longest run that the vocabulary holds as a phrase becomes one token."""
    words = terms.lookup.words
    # Matching across case needs an index of the whole vocabulary. Exactly spelled queries do without it.
    is_exact = all(token in words or token in SIGNS for token in tokens)
    find = words.find if is_exact else terms.lookup.find
    joined, start = [], 0
    while start < len(tokens):
        ends = range(min(start + LONGEST_PHRASE, len(tokens)), start + 1, -1)
        runs = (tokens[start:end] for end in ends)
        phrases = (run for run in runs if find("_".join(run)) >= 0 and not _has_signs(run))
        run = next(phrases, tokens[start : start + 1])
        joined.append("_".join(run))
        start += len(run)
    return joined

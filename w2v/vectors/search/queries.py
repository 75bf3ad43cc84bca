"""From the text of a query to rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from w2v.errors import InputError
from w2v.io.inputs import split_words
from w2v.vectors.search.terms import Terms
from w2v.vectors.storage.table import Numbers

SIGNS = {"+": 1, "-": -1, "−": -1}


class Query(NamedTuple):
    plus: Sequence[int]
    minus: Sequence[int] = ()


def parse_sum(text: str, terms: Terms) -> Query:
    """Words to add up, unless the whole text is a word that holds spaces."""
    words = [text] if text in terms.lookup.words else split_words(text)
    if not words:
        raise InputError("the query is empty")
    return Query([terms.require(word) for word in words])


def parse_analogy(text: str | Sequence[str], terms: Terms) -> Query:
    """Three words, for b - a + c; or words with + and - between them."""
    tokens = split_words(text) if isinstance(text, str) else text
    if not isinstance(text, str) or not any(token in SIGNS for token in tokens):
        if len(tokens) != 3:
            raise InputError(
                f"{text!r} is neither three words nor like 'paris - france + italy', with the spaces"
            )
        a, b, c = map(terms.require, tokens)
        return Query([b, c], [a])
    if tokens[-1] in SIGNS:
        raise InputError(f"{text!r} ends in a sign")
    signed: dict[int, list[int]] = {1: [], -1: []}
    sign = 1
    for token in tokens:
        if token in SIGNS:
            sign *= SIGNS[token]
        else:
            signed[sign].append(terms.require(token))
            sign = 1
    return Query(signed[1], signed[-1])


def padded(lists: Sequence[Sequence[int]]) -> Numbers:
    """The lists as a matrix, filled up with -1."""
    width = max(map(len, lists), default=0)
    return np.array([[*rows, *[-1] * (width - len(rows))] for rows in lists], np.int64).reshape(
        len(lists), width
    )

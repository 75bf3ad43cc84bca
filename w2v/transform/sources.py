"""A function that takes vectors, or pairs of words, also takes the path of a file with them."""

import os
from collections.abc import Iterable
from typing import TypeAlias, TypeVar

from w2v.errors import InputError
from w2v.io.columns import read_word_pairs
from w2v.io.inputs import PathLike
from w2v.vectors.vectors import Vectors, load

Source = TypeVar("Source")
Pairs: TypeAlias = PathLike | Iterable[tuple[str, str]]


def loaded(source: Source | PathLike) -> Source | Vectors:
    """The vectors at a path. Anything else passes as it is."""
    return load(source) if isinstance(source, str | os.PathLike) else source


def word_pairs(pairs: Pairs, encoding: str = "utf-8", errors: str = "strict") -> list[tuple[str, str]]:
    if isinstance(pairs, str | os.PathLike):
        return read_word_pairs(pairs, encoding, errors)
    listed = list(pairs)
    for pair in listed:
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"expected a list of pairs such as ('she', 'he'), but it holds {pair!r:.60}")
    return listed

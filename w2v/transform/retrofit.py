"""Moves vectors to agree with a lexicon. All the arithmetic is on unit vectors."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from w2v.errors import InputError, SettingError, W2VWarning
from w2v.io.columns import read_lexicon, read_word_pairs
from w2v.io.inputs import PathLike
from w2v.vectors.search.exact import search
from w2v.vectors.storage.gather import add_up
from w2v.vectors.storage.table import Floats, Numbers, Table, normalise_rows
from w2v.vectors.vectors import Vectors

Lexicon = PathLike | Iterable[Sequence[str]]

RETROFIT_ROUNDS = 10
COUNTER_ROUNDS = 20
COUNTER_RATE = 0.1
NEIGHBOURS = 10  # that a word stays close to
BLOCK_LINKS = 4096


def retrofit(
    vectors: Vectors,
    *,
    lexicon: Lexicon | None = None,
    synonyms: Lexicon | None = None,
    antonyms: Lexicon | None = None,
) -> Vectors:
    """New vectors: retrofitted to `lexicon`, and then counter-fitted to `synonyms` and `antonyms`.

    Each is a file or a list of rows: a word and its related words, or two words. Only listed words move,
    and every vector keeps its length.
    """
    if lexicon is None and synonyms is None and antonyms is None:
        raise SettingError("give a lexicon, synonyms or antonyms")
    related = _links(vectors, lexicon, "the lexicon", read_lexicon)
    opposite = _both_ways(_links(vectors, antonyms, "the antonyms"))
    alike = _without(_both_ways(_links(vectors, synonyms, "the synonyms")), opposite)

    # The work is done on the words concerned, which may be a small part of a large file.
    pushed = np.union1d(alike[:, 0], opposite[:, 0])
    near = _without(_neighbours(vectors, pushed), opposite)
    rows = np.unique(np.concatenate([related, alike, opposite, near]))
    units = vectors.table[rows].normalised()
    _pull_together(units, rows.searchsorted(related))
    _counter_fit(units, *map(rows.searchsorted, (alike, opposite, near)))

    matrix, moved = vectors.table.values(), np.union1d(related[:, 0], pushed)
    moved = moved[units[rows.searchsorted(moved)].any(axis=1)]  # exact opposites cancel, and then stay
    matrix[moved] = normalise_rows(units[rows.searchsorted(moved)]) * vectors.table.norms[moved, None]
    return Vectors(vectors.words, Table.of(matrix))


def _pull_together(units: Floats, links: Numbers) -> None:
    """Each word goes halfway from its first place to the mean of its related words (Faruqui et al., 2015)."""
    words = np.unique(links[:, 0])
    first = units[words]
    for _ in range(RETROFIT_ROUNDS):
        units[words] = (first + _means(units, words, links)) / 2
    units[words] = normalise_rows(units[words])


def _counter_fit(units: Floats, alike: Numbers, opposite: Numbers, near: Numbers) -> None:
    """Synonyms attract, antonyms repel until they are at right angles, and neighbours attract once they are
    further apart than they began (Mrkšić et al., 2016)."""
    words, first = np.union1d(alike[:, 0], opposite[:, 0]), _cosines(units, near)
    for _ in range(COUNTER_ROUNDS):
        step = _means(units, words, alike)
        step -= _means(units, words, opposite[_cosines(units, opposite) > 0])
        step += _means(units, words, near[_cosines(units, near) < first])
        units[words] = normalise_rows(units[words] + COUNTER_RATE * step)


def _means(units: Floats, words: Numbers, links: Numbers) -> Floats:
    """For each of `words`, the mean of the rows that it links to, or zeros. Both are sorted."""
    counts, size = np.bincount(links[:, 0], minlength=len(units))[words], units.shape[1]
    sums = add_up(units.reshape(-1).view(np.uint8), links[:, 1] * (4 * size), size, counts)
    sums /= np.maximum(counts, 1).astype(np.float32)[:, None]
    return sums


def _cosines(units: Floats, links: Numbers) -> Floats:
    blocks = np.array_split(links, len(links) // BLOCK_LINKS + 1)
    return np.concatenate([np.einsum("ij,ij->i", units[block[:, 0]], units[block[:, 1]]) for block in blocks])


def _neighbours(vectors: Vectors, words: Numbers) -> Numbers:
    queries, candidates = vectors.table[words].values(), vectors.candidates()
    found = search(vectors.table, queries, NEIGHBOURS, candidates=candidates, excluded=words[:, None]).rows
    return np.column_stack([np.repeat(words, found.shape[1]), found.ravel()])[found.ravel() >= 0]


def _links(
    vectors: Vectors,
    lexicon: Lexicon | None,
    name: str,
    read: Callable[[PathLike], Sequence[Sequence[str]]] = read_word_pairs,
) -> Numbers:
    """The distinct (word, related word) pairs that have vectors, as rows, sorted."""
    if lexicon is None:
        return np.zeros((0, 2), np.int64)
    listed = read(lexicon) if isinstance(lexicon, str | os.PathLike) else list(lexicon)
    if any(isinstance(row, str) or not row for row in listed) or {*map(type, chain.from_iterable(listed))} - {
        str,
        np.str_,
    }:
        raise InputError(f"each row of {name} must be a list of words")
    rows = np.fromiter(map(cache(vectors.lookup.find), chain.from_iterable(listed)), np.int64)
    lengths = np.array(list(map(len, listed)), np.int64)
    firsts = np.cumsum(lengths) - lengths
    links = np.column_stack([np.repeat(rows[firsts], lengths - 1), np.delete(rows, firsts)])
    known, total = links[links.min(axis=1) >= 0], len(links)
    if not len(known):
        raise InputError(f"none of the {total:,} pairs of {name} has a vector for both words")
    if len(known) < total:
        message = f"{len(known):,} of the {total:,} pairs of {name} have vectors; the others are skipped"
        warnings.warn(message, W2VWarning, stacklevel=3)
    return _distinct(known[known[:, 0] != known[:, 1]])


def _keys(links: Numbers) -> Numbers:
    return links[:, 0] << 32 | links[:, 1]


def _distinct(links: Numbers) -> Numbers:
    return links[np.unique(_keys(links), return_index=True)[1]]


def _both_ways(links: Numbers) -> Numbers:
    return _distinct(np.concatenate([links, links[:, ::-1]]))


def _without(links: Numbers, others: Numbers) -> Numbers:
    kept: Numbers = links[~np.isin(_keys(links), _keys(others))]
    return kept

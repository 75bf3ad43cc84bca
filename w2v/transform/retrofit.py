"""Moves vectors to agree with a lexicon. All the arithmetic is on unit vectors."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.errors import InputError, SettingError, W2VWarning, option
from w2v.io.columns import read_lexicon, read_word_pairs
from w2v.io.inputs import PathLike
from w2v.parallel import thread_limit
from w2v.transform.sources import loaded
from w2v.vectors.search.exact import search
from w2v.vectors.storage.table import Table, normalise_rows
from w2v.vectors.vectors import Vectors

Lexicon = PathLike | Iterable[Sequence[str]]

RETROFIT_ROUNDS = 10  # as in Faruqui et al.
COUNTER_ROUNDS = 20  # this and the rate as in Mrkšić et al.
COUNTER_RATE = 0.1
NEIGHBOURS = 10  # that a word stays close to
BLOCK_LINKS = 4096  # at a time: 10 MB of vectors of size 300


def retrofit(
    vectors: Vectors | PathLike,
    *,
    lexicon: Lexicon | None = None,
    synonyms: Lexicon | None = None,
    antonyms: Lexicon | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    threads: int | None = None,
) -> Vectors:
    """New vectors: retrofitted to `lexicon`, and then counter-fitted to `synonyms` and `antonyms`.

    Each is a file or a list of rows: a word and its related words, or two words. Only listed words move,
    and every vector keeps its length.
    """
    if lexicon is None and synonyms is None and antonyms is None:
        raise SettingError(f"give {option('lexicon')}, {option('synonyms')} or {option('antonyms')}")
    vectors = loaded(vectors)
    read_lists = partial(read_lexicon, encoding=encoding, errors=errors)
    read_pairs = partial(read_word_pairs, encoding=encoding, errors=errors)
    related = _links(vectors, lexicon, "the lexicon", read_lists)
    opposite = _both_ways(_links(vectors, antonyms, "the antonyms", read_pairs))
    alike = _without(_both_ways(_links(vectors, synonyms, "the synonyms", read_pairs)), opposite)
    with thread_limit(threads):
        return _fit(vectors, related, alike, opposite)


def _fit(vectors: Vectors, related: Numbers, alike: Numbers, opposite: Numbers) -> Vectors:
    # The work is done on the words concerned, which may be a small part of a large file.
    pushed = np.union1d(alike[:, 0], opposite[:, 0])
    near = _without(_neighbours(vectors, pushed), opposite)
    rows = np.unique(np.concatenate([related, alike, opposite, near]))
    normalised = vectors.table[rows].normalised()
    _pull_together(normalised, rows.searchsorted(related))
    _counter_fit(normalised, *map(rows.searchsorted, (alike, opposite, near)))

    matrix, moved = vectors.table.values(), np.union1d(related[:, 0], pushed)
    moved = moved[normalised[rows.searchsorted(moved)].any(axis=1)]  # exact opposites cancel, and then stay
    matrix[moved] = normalise_rows(normalised[rows.searchsorted(moved)]) * vectors.table.norms[moved, None]
    return Vectors(vectors.words, Table.of(matrix))


def _pull_together(normalised: Floats, links: Numbers) -> None:
    """Each word goes halfway from its first place to the mean of its related words (Faruqui et al., 2015)."""
    words = np.unique(links[:, 0])
    first = normalised[words]
    for _ in range(RETROFIT_ROUNDS):
        normalised[words] = (first + _means(normalised, words, links)) / 2
    normalised[words] = normalise_rows(normalised[words])


def _counter_fit(normalised: Floats, alike: Numbers, opposite: Numbers, near: Numbers) -> None:
    """Synonyms attract, antonyms repel until they are at right angles, and neighbours attract once they are
    further apart than they began (Mrkšić et al., 2016)."""
    words, first = np.union1d(alike[:, 0], opposite[:, 0]), _cosines(normalised, near)
    for _ in range(COUNTER_ROUNDS):
        step = _means(normalised, words, alike)
        step -= _means(normalised, words, opposite[_cosines(normalised, opposite) > 0])
        step += _means(normalised, words, near[_cosines(normalised, near) < first])
        normalised[words] = normalise_rows(normalised[words] + COUNTER_RATE * step)


def _means(normalised: Floats, words: Numbers, links: Numbers) -> Floats:
    """For each of `words`, the mean of the rows that it links to, or zeros. Both are sorted."""
    counts = np.bincount(links[:, 0], minlength=len(normalised))[words]
    sums = Table.of(normalised).sums(links[:, 1], counts)
    sums /= np.maximum(counts, 1).astype(np.float32)[:, None]
    return sums


def _cosines(normalised: Floats, links: Numbers) -> Floats:
    blocks = np.array_split(links, len(links) // BLOCK_LINKS + 1)
    return np.concatenate(
        [np.einsum("ij,ij->i", normalised[block[:, 0]], normalised[block[:, 1]]) for block in blocks]
    )


def _neighbours(vectors: Vectors, words: Numbers) -> Numbers:
    queries, candidates = vectors.table[words].values(), vectors.candidates()
    found = search(vectors.table, queries, NEIGHBOURS, candidates=candidates, excluded=words[:, None]).rows
    return np.column_stack([np.repeat(words, found.shape[1]), found.ravel()])[found.ravel() >= 0]


def _links(
    vectors: Vectors,
    lexicon: Lexicon | None,
    name: str,
    read: Callable[[PathLike], Sequence[Sequence[str]]],
) -> Numbers:
    """The distinct (word, related word) pairs that have vectors, as rows, sorted."""
    if lexicon is None:
        return np.zeros((0, 2), np.int64)
    listed = read(lexicon) if isinstance(lexicon, str | os.PathLike) else list(lexicon)
    cell_types = set(map(type, chain.from_iterable(listed)))
    if any(isinstance(row, str) or not row for row in listed) or not cell_types <= {str, np.str_}:
        raise InputError(f"each row of {name} must be a list of words")
    found = {word: vectors.lookup.find(word) for word in dict.fromkeys(chain.from_iterable(listed))}
    vectors.lookup.report_case_matches(found)
    rows = np.fromiter(map(found.__getitem__, chain.from_iterable(listed)), np.int64)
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

"""Cosines of pairs of words or sentences, and how well they agree with human ratings."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from w2v.arrays import Doubles, Mask, slices
from w2v.errors import InputError, SettingError, option
from w2v.io.columns import Pair, read_rated_pairs, read_sentence_pairs
from w2v.io.inputs import PathLike
from w2v.parallel import thread_limit
from w2v.settings import build
from w2v.transform.document_model import DocumentModel
from w2v.transform.embed import Embedder
from w2v.transform.lines import as_string
from w2v.transform.settings import EmbedSettings
from w2v.transform.sources import loaded
from w2v.vectors.storage.table import normalise_rows
from w2v.vectors.vectors import Vectors

BLOCK_PAIRS = 4096  # at a time: 10 MB of vectors of size 300


@dataclass(frozen=True)
class Similarity:
    cosines: list[float | None]  # None where a word is unknown, or a sentence has no known word
    spearman: float | None = None  # None without ratings
    pearson: float | None = None

    @property
    def covered(self) -> int:
        return sum(cosine is not None for cosine in self.cosines)


def similarity(
    vectors: Vectors | DocumentModel | PathLike,
    pairs: PathLike | Iterable[tuple[str, str] | tuple[str, str, float | None]],
    *,
    sentences: bool = False,
    encoding: str = "utf-8",
    errors: str = "strict",
    threads: int | None = None,
    **options: Any,
) -> Similarity:
    """Scores a file of pairs, or (word, word) or (word, word, rating) tuples. Unknown pairs are left out.

    With `sentences`, each side is a text, which is embedded as by `embed`, with its options.
    A sentence without a known word is not left out: its pair counts with the cosine 0.
    """
    settings = build(EmbedSettings, options)
    for name, value in options.items():
        if not sentences and value != getattr(EmbedSettings, name):
            raise SettingError(f"{option(name)} needs {option('sentences', True)}")
    if isinstance(pairs, str | os.PathLike):
        listed = (read_sentence_pairs if sentences else read_rated_pairs)(pairs, encoding, errors)
    else:
        listed = [Pair(*pair) for pair in pairs]
    with thread_limit(threads):
        source = loaded(vectors)
        if sentences:
            cosines, known = _sentence_cosines(Embedder(source, settings), listed)
        elif isinstance(source, Vectors):
            cosines, known = _word_cosines(source, listed)
        else:
            raise SettingError(f"{source.name} is a model of documents; add {option('sentences', True)}")
    each = [cosine if is_known else None for cosine, is_known in zip(cosines.tolist(), known, strict=True)]
    if any(pair.rating is None for pair in listed):
        return Similarity(each)
    counted = np.ones_like(known) if sentences else known
    cosines, ratings = cosines[counted], np.array([pair.rating for pair in listed])[counted]
    if len(ratings) < 2 or not np.ptp(ratings) or not np.ptp(cosines):
        raise InputError(
            f"no correlation: {known.sum():,} of {len(listed):,} pairs are known, and they must differ"
        )
    return Similarity(each, _correlation(_ranks(cosines), _ranks(ratings)), _correlation(cosines, ratings))


def _sentence_cosines(embedder: Embedder, pairs: list[Pair]) -> tuple[Doubles, Mask]:
    """Of each pair; and whether both of its sentences have a known word."""
    cosines, known = np.zeros(len(pairs)), np.zeros(len(pairs), np.bool_)
    for block in slices(len(pairs), BLOCK_PAIRS):
        bags = embedder.bags([as_string(side) for pair in pairs[block] for side in (pair.first, pair.second)])
        rows = normalise_rows(embedder.of_bags(bags))
        cosines[block] = np.einsum("ij,ij->i", rows[0::2], rows[1::2])
        known[block] = bags.lengths.reshape(-1, 2).all(axis=1)
    embedder.bags.report("sentences have no known word")
    return cosines, known


def _word_cosines(vectors: Vectors, pairs: list[Pair]) -> tuple[Doubles, Mask]:
    """Of each pair; and whether both of its words are known."""
    terms = vectors.terms()
    rows = np.array([[terms.find(pair.first), terms.find(pair.second)] for pair in pairs], np.int64)
    rows = rows.reshape(-1, 2)
    terms.report_case_matches()
    cosines = np.zeros(len(rows))
    for block in slices(len(rows), BLOCK_PAIRS):
        first, second = (terms[column].normalised() for column in rows[block].T)
        cosines[block] = np.einsum("ij,ij->i", first, second)
    return cosines, rows.min(axis=1) >= 0


def _ranks(values: Doubles) -> Doubles:
    """Ties share the mean of their ranks."""
    _, groups, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: Doubles = (np.cumsum(sizes) - (sizes - 1) / 2)[groups]
    return ranks


def _correlation(first: Doubles, second: Doubles) -> float:
    return float(np.corrcoef(first, second)[0, 1])

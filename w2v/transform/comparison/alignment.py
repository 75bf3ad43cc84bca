"""Rotates all runs of both sides into one space."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from w2v.arrays import Floats, Numbers, Selection, slices
from w2v.errors import InputError, W2VWarning
from w2v.parallel import one_blas_thread, ordered_map
from w2v.transform.translation.mapping import rotation
from w2v.vectors.runs import Run
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words

BLOCK_WORDS = 1024  # rotated at a time: 4 MB for ten runs of size 100
ANCHORS = 5000  # the most frequent shared words, whose vectors are the most reliable
ROUNDS = 3  # after which the order of the runs changes a score by less than 0.001
ANCHORS_PER_DIMENSION = 2  # a rotation has size^2 / 2 free numbers, so it then takes up a quarter of theirs


@dataclass(frozen=True)
class Side:
    """The runs on one corpus, with the words that have a vector in all of them."""

    runs: Sequence[Run]
    words: Words
    tables: list[Table]  # of each run, with a row for each of `words`
    rotations: list[Floats]  # of each run, into the shared space

    def normalised(self, rows: Selection) -> Floats:
        """[word, run, dimension]"""
        return np.stack(list(self._rotated(rows)), axis=1)

    def mean(self) -> Vectors:
        matrix = np.zeros((len(self.words), self.rotations[0].shape[1]), np.float32)

        def fill(rows: slice) -> None:
            for run in self._rotated(rows):
                matrix[rows] += run
            matrix[rows] /= len(self.runs)

        with one_blas_thread():
            list(ordered_map(fill, slices(len(matrix), BLOCK_WORDS)))
        return Vectors(self.words, Table.of(matrix))

    def _rotated(self, rows: Selection) -> Iterator[Floats]:
        """Each run's unit vectors, which a rotation leaves so."""
        for table, matrix in zip(self.tables, self.rotations, strict=True):
            yield table[rows].normalised() @ matrix


def align(first: Sequence[Run], second: Sequence[Run]) -> tuple[Side, Side, Numbers]:
    """Both sides, and each shared word's row in them: [word, side]. The most frequent words come first."""
    (words_a, tables_a), (words_b, tables_b) = _in_every_run(first), _in_every_run(second)
    in_b = words_b.find_all(words_a).astype(np.int64)
    shared = np.column_stack([np.flatnonzero(in_b >= 0), in_b[in_b >= 0]])
    # The side on which a word is rarer sets its noise.
    shared = shared[np.argsort(shared.max(axis=1), kind="stable")]
    size = max(table.size for table in tables_a + tables_b)
    _check_shared(len(shared), size)

    anchors_a, anchors_b = shared[:ANCHORS].T
    anchors = [table[anchors_a].normalised() for table in tables_a]
    anchors += [table[anchors_b].normalised() for table in tables_b]
    rotations = _rotations(anchors)
    side_a = Side(first, words_a, tables_a, rotations[: len(first)])
    return side_a, Side(second, words_b, tables_b, rotations[len(first) :]), shared


def _rotations(anchors: list[Floats]) -> list[Floats]:
    """Generalised Procrustes analysis: onto the widest run, and then onto the mean, which favours none."""
    target = max(anchors, key=lambda rows: rows.shape[1])
    for _ in range(ROUNDS):
        matrices = [rotation(rows, target).astype(np.float32) for rows in anchors]
        target = np.mean([rows @ matrix for rows, matrix in zip(anchors, matrices, strict=True)], axis=0)
    return matrices


def _in_every_run(runs: Sequence[Run]) -> tuple[Words, list[Table]]:
    """The words that have a vector in every run, in the order of the first; and each run's rows for them."""
    first = runs[0].vectors
    words = first.words.take(first.candidates())
    rows = np.array([vectors.words.find_all(words) for _, vectors in runs], np.int64)
    is_kept = (rows >= 0).all(axis=0)
    for (_, vectors), found in zip(runs, rows, strict=True):
        is_kept &= vectors.table.norms[found] > 0  # zeros stand for no vector
    tables = [vectors.table[found[is_kept]] for (_, vectors), found in zip(runs, rows, strict=True)]
    return words.take(np.flatnonzero(is_kept)), tables


def _check_shared(count: int, size: int) -> None:
    if count < 2:
        raise InputError(
            f"the files have {count} words in common, too few to compare; "
            "both corpora must be of one language, with the same tokens and letter case"
        )
    if count < ANCHORS_PER_DIMENSION * size:
        warnings.warn(
            f"the files have only {count:,} words in common for {size} dimensions, so the rotation "
            "hides much of any change; train smaller vectors",
            W2VWarning,
            stacklevel=4,
        )

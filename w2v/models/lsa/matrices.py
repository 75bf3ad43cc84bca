"""The sparse matrices of LSA. Each has a column for each word, and is cut into bands for the threads."""

import mmap
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from w2v.arrays import Floats, Ids
from w2v.corpus.cooccurrence import cooccurrences
from w2v.corpus.prepare import Prepared
from w2v.errors import InputError, option
from w2v.events import Progress
from w2v.models.document_chunks import DocumentChunks
from w2v.models.lsa.settings import LsaSettings
from w2v.parallel import ordered_map, thread_count

CONTEXT_POWER = 0.75  # tempers PMI's liking for rare contexts (Levy, Goldberg and Dagan, 2015)
LEAST_BAND = 100_000  # values; a thread would cost more than it saves on fewer
LONGEST_BAND = 1 << 22  # ids; making a band takes twice its memory, and each costs a sum of vectors per step


def document_matrix(corpus: Prepared, settings: LsaSettings) -> tuple[list[csr_array], Floats]:
    """A row of length 1 for each line, and the words' weights. A line without a kept word changes nothing."""
    words, documents = len(corpus.vocabulary), corpus.lines
    if documents < max(settings.size, 2):
        raise InputError(
            f"each line is a document, and {option('size', settings.size)} needs more than the "
            f"{documents:,} here; lower it, or use {option('window')}"
        )
    length = min(corpus.ids.length // _band_count(corpus.ids.length, settings) + 1, LONGEST_BAND)
    bands = list(DocumentChunks(corpus.ids, length).map(lambda ids: _mapped(count_matrix(ids, words))))

    def add_up(band: csr_array) -> NDArray[np.float64]:
        """For each word: its documents, or the sum of count * log(count)."""
        terms = None if settings.weighting == "tf-idf" else band.data * np.log(band.data)
        return np.bincount(band.indices, terms, words).astype(np.float64)

    sums, totals = sum(ordered_map(add_up, bands)), np.maximum(corpus.counts, 1)
    if settings.weighting == "tf-idf":
        weights = np.log(documents / np.maximum(sums, 1))
    else:  # 1 - the word's entropy over the documents, as a share of the greatest
        weights = np.maximum(1 - (np.log(totals) - sums / totals) / np.log(documents), 0)
    weights = weights.astype(np.float32)
    return list(ordered_map(lambda band: weigh(band, weights, settings.weighting), bands)), weights


def count_matrix(ids: Ids, words: int) -> csr_array:
    """How often each word occurs in each document. It takes over the memory of `ids`."""
    starts = np.append(0, np.flatnonzero(ids == 0) + 1)
    matrix = csr_array(((ids != 0).astype(np.float32), ids, _narrow(starts)), (len(starts) - 1, words))
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def weigh(counts: csr_array, weights: Floats, weighting: str) -> csr_array:
    """In place. Each row gets the length 1, unless it has no weight."""
    if weighting == "log-entropy":
        np.log1p(counts.data, out=counts.data)
    counts.data *= weights[counts.indices]
    norms = np.sqrt(counts.power(2).sum(axis=1))
    counts.data /= np.repeat(np.where(norms > 1e-5, norms, np.inf), np.diff(counts.indptr))
    return counts


def ppmi_matrix(corpus: Prepared, settings: LsaSettings, progress: Progress) -> list[csr_array]:
    """A row for each context: max(log(p(word, context) / p(word) / p(context)), 0)."""
    assert settings.window
    stripes = cooccurrences(
        corpus, settings.window, settings.memory, lambda _, counts: counts, settings, progress
    )
    rows, columns, values = map(np.concatenate, zip(*stripes, strict=True))
    values[rows == columns] /= 2  # the diagonal is in both halves
    half = csr_array((values, (rows, columns)), (len(corpus.vocabulary),) * 2)
    del rows, columns, values
    matrix = half + half.T
    del half
    totals = np.maximum(matrix @ np.ones(matrix.shape[0], np.float32), 1e-9)
    shares = totals**CONTEXT_POWER / np.sum(totals**CONTEXT_POWER)
    matrix.data /= totals[matrix.indices]
    matrix.data /= np.repeat(shares, np.diff(matrix.indptr))
    np.log(np.maximum(matrix.data, 1, out=matrix.data), out=matrix.data)
    matrix.eliminate_zeros()
    return _bands(matrix, settings)


def _mapped(band: csr_array) -> csr_array:
    """Moves the band to memory that the system gets back when it is freed. The allocator would keep it,
    and could not use it for the documents' vectors."""

    def moved(values: NDArray[Any]) -> NDArray[Any]:
        memory = mmap.mmap(-1, max(values.nbytes, 1), access=mmap.ACCESS_COPY)
        copy = np.frombuffer(memory, values.dtype, len(values))
        copy[:] = values
        return copy

    band.data, band.indices = moved(band.data), moved(band.indices)
    return band


def _band_count(values: int, settings: LsaSettings) -> int:
    return min(thread_count(settings.threads), values // LEAST_BAND + 1)


def _bands(matrix: csr_array, settings: LsaSettings) -> list[csr_array]:
    count = _band_count(matrix.nnz, settings)
    cuts = np.searchsorted(matrix.indptr, np.arange(count) * matrix.nnz // count)
    return [matrix[start:end] for start, end in pairwise([*cuts, matrix.shape[0]])]


def _narrow(starts: NDArray[np.int64]) -> NDArray[np.integer]:
    """SciPy would widen the column numbers to match."""
    return starts.astype(np.int32) if starts[-1] < 2**31 else starts

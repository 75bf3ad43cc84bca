"""The sparse matrices of LSA. Each has a column for each word, and is cut into a band for each thread."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from w2v.corpus.cooccurrence import cooccurrences
from w2v.corpus.prepare import Prepared
from w2v.errors import InputError, option
from w2v.events import Progress
from w2v.models.lsa.settings import LsaSettings
from w2v.parallel import ordered_map, thread_count

CONTEXT_POWER = 0.75  # tempers PMI's liking for rare contexts (Levy, Goldberg and Dagan, 2015)
LEAST_BAND = 100_000  # values; a thread would cost more than it saves on fewer


def document_matrix(corpus: Prepared, settings: LsaSettings) -> list[csr_array]:
    """A row of length 1 for each line. A line without a kept word gives zeros, and changes no weight."""
    ids, words = corpus.ids.read(0, corpus.ids.length), len(corpus.vocabulary)
    starts = np.append(0, np.flatnonzero(ids == 0) + 1)
    documents = np.count_nonzero(np.diff(starts) > 1)
    if documents < max(settings.size, 2):
        raise InputError(
            f"each line is a document, and {option('size', settings.size)} needs more than the "
            f"{documents:,} here; lower it, or use {option('window')}"
        )
    matrix = csr_array(((ids != 0).astype(np.float32), ids, _narrow(starts)), (len(starts) - 1, words))
    bands = _bands(matrix, settings)
    del matrix, ids

    def add_up(band: csr_array) -> NDArray[np.float64]:
        """For each word: its documents, or the sum of count * log(count)."""
        band.sum_duplicates()
        band.eliminate_zeros()
        terms = None if settings.weighting == "tf-idf" else band.data * np.log(band.data)
        return np.bincount(band.indices, terms, words).astype(np.float64)

    sums, totals = sum(ordered_map(add_up, bands)), np.maximum(corpus.counts, 1)
    if settings.weighting == "tf-idf":
        weights = np.log(documents / np.maximum(sums, 1))
    else:  # 1 - the word's entropy over the documents, as a share of the greatest
        weights = np.maximum(1 - (np.log(totals) - sums / totals) / np.log(documents), 0)

    def weigh(band: csr_array) -> csr_array:
        if settings.weighting == "log-entropy":
            np.log1p(band.data, out=band.data)
        band.data *= weights.astype(np.float32)[band.indices]
        norms = np.sqrt(band.power(2).sum(axis=1))
        band.data /= np.repeat(np.where(norms > 1e-5, norms, np.inf), np.diff(band.indptr))
        return band

    return list(ordered_map(weigh, bands))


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


def _bands(matrix: csr_array, settings: LsaSettings) -> list[csr_array]:
    count = min(thread_count(settings.threads), matrix.nnz // LEAST_BAND + 1)
    cuts = np.searchsorted(matrix.indptr, np.arange(count) * matrix.nnz // count)
    return [matrix[start:end] for start, end in pairwise([*cuts, matrix.shape[0]])]


def _narrow(starts: NDArray[np.int64]) -> NDArray[np.integer]:
    """SciPy would widen the column numbers to match."""
    return starts.astype(np.int32) if starts[-1] < 2**31 else starts

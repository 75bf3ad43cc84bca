"""Latent semantic analysis (Deerwester et al., 1990), also on word pairs (Levy and Goldberg, 2014)."""

from typing import Any

import numpy as np

from w2v.corpus.text import Corpus, Text
from w2v.engine.matrices import check_memory
from w2v.errors import InputError, SettingError, option
from w2v.events import Progress, ignore
from w2v.extras import require_extra
from w2v.io.inputs import PathLike
from w2v.io.outputs import committing
from w2v.models.count_based import read_text, save_rows
from w2v.models.lsa.settings import LsaSettings
from w2v.parallel import thread_limit
from w2v.settings import build
from w2v.vectors.formats.writing import check_words, output_files
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors


def lsa(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_documents: PathLike | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Vectors:
    """The truncated SVD, U S V', of the words' weights in each line, or with `window` of their PPMI.

    Words get U S, or with `window` U sqrt(S). Lines get V S, under their ids or their numbers from 1.
    """
    settings = build(LsaSettings, options)
    if settings.window and save_documents is not None:
        raise SettingError(f"with {option('window')} there are no documents to save")
    require_extra("scipy", "lsa", "LSA")
    from w2v.models.lsa.matrices import document_matrix, ppmi_matrix
    from w2v.models.lsa.svd import truncated_svd

    text = Text(corpus, settings, keeps_lines=not settings.window)
    outputs = [*output_files(output, format), *output_files(save_documents, format), save_vocab]
    with thread_limit(settings.threads), committing(outputs, text.files):
        with read_text(text, settings, progress) as prepared:
            _check_size(prepared.summary.words, settings.size)
            check_words(
                output, format, prepared.vocabulary.take(np.arange(1, len(prepared.vocabulary))).words
            )
            if settings.window:
                bands = ppmi_matrix(prepared, settings, progress)
            else:
                bands = document_matrix(prepared, settings)
        if save_documents is not None:
            names = text.document_ids(sum(band.shape[0] for band in bands))
            check_words(save_documents, format, names)
        axes, values = truncated_svd(bands, settings.size, settings.seed, progress)
        if save_documents is not None:
            documents = Table.of(np.concatenate([band @ axes for band in bands]))
            Vectors(names, documents).save(save_documents, format)
        return save_rows(
            prepared, axes * values ** (0.5 if settings.window else 1), output, format, save_vocab
        )


def _check_size(words: int, size: int) -> None:
    if size > words:
        raise InputError(
            f"{words:,} words have at most as many dimensions; "
            f"lower {option('size')} or {option('min_count')}"
        )
    check_memory(6 * words, size)  # ARPACK's 2 * size Lanczos vectors, a copy of them, and the result twice

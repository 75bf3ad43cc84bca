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
from w2v.models.document_chunks import DocumentChunks, save_document_vectors
from w2v.models.lsa.inference import Projection
from w2v.models.lsa.settings import LsaSettings
from w2v.parallel import thread_limit
from w2v.settings import build
from w2v.transform.document_model import save_document_model
from w2v.vectors.formats.writing import check_not_terminal, check_words, output_files
from w2v.vectors.vectors import Vectors


def lsa(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_documents: PathLike | None = None,
    save_model: PathLike | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Vectors:
    """The truncated SVD, U S V', of the words' weights in each line, or with `window` of their PPMI.

    Words get U S, or with `window` U sqrt(S). Lines get V S, under their ids or their numbers from 1.
    With the file `save_model`, `embed` gives the same for new lines.
    """
    settings = build(LsaSettings, options)
    if settings.window and (save_documents is not None or save_model is not None):
        raise SettingError(f"with {option('window')} there are no documents to save, and no model of them")
    require_extra("scipy", "lsa", "LSA")
    from w2v.models.lsa.matrices import document_matrix, ppmi_matrix
    from w2v.models.lsa.svd import truncated_svd

    text = Text(corpus, settings, keeps_lines=not settings.window)
    if save_model is not None:
        check_not_terminal(save_model)
    outputs = [*output_files(output, format), *output_files(save_documents, format), save_model, save_vocab]
    with (
        thread_limit(settings.threads),
        committing(outputs, text.files),
        read_text(text, settings, progress) as prepared,
    ):
        _check_size(prepared.summary.words, settings.size)
        check_words(output, format, prepared.vocabulary.take(np.arange(1, len(prepared.vocabulary))).words)
        if settings.window:
            bands = ppmi_matrix(prepared, settings, progress)
            axes, values = truncated_svd(bands, settings.size, settings.seed, progress)
            return save_rows(prepared, axes * values**0.5, output, format, save_vocab)

        if save_documents is not None:
            chunks = DocumentChunks(prepared.ids)
            names = text.document_ids(chunks.documents)
            check_words(save_documents, format, names)
            check_memory(len(names), settings.size)
        bands, weights = document_matrix(prepared, settings)
        axes, values = truncated_svd(bands, settings.size, settings.seed, progress)
        del bands  # the documents' vectors need the room, and are made from the ids again
        project = Projection(settings.weighting, weights, axes)
        if save_documents is not None:
            save_document_vectors(names, chunks.map(project), settings.size, save_documents, format)
        if save_model is not None:
            save_document_model(save_model, "lsa", settings, prepared.vocabulary, project.arrays())
        return save_rows(prepared, axes * values, output, format, save_vocab)


def _check_size(words: int, size: int) -> None:
    if size > words:
        raise InputError(
            f"{words:,} words have at most as many dimensions; "
            f"lower {option('size')} or {option('min_count')}"
        )
    check_memory(6 * words, size)  # ARPACK's 2 * size Lanczos vectors, a copy of them, and the result twice

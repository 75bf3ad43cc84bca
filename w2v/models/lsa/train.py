"""Latent semantic analysis (Deerwester et al., 1990), also on word pairs (Levy and Goldberg, 2014)."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from w2v.corpus.text import Corpus, Text
from w2v.engine.matrices import check_memory
from w2v.errors import InputError, SettingError, W2VError
from w2v.events import Progress, ignore
from w2v.io.inputs import PathLike
from w2v.io.outputs import check_outputs
from w2v.models.count_based import finish, read_text
from w2v.models.settings import LsaSettings
from w2v.vectors.formats.writing import output_files
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words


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

    Words get U S, or with `window` U sqrt(S). Lines get V S, under their numbers from 1. The options are
    `size`, `weighting`, `window`, `memory` in bytes, `seed`, `max_vocab`, and `train`'s for reading.
    """
    settings = LsaSettings(**options)
    if settings.window and save_documents is not None:
        raise SettingError("with --window there are no documents to save")
    if not find_spec("scipy"):
        raise W2VError("LSA needs SciPy: run `pip install scipy`, or `pip install '.[lsa]'` in a clone")
    from w2v.models.lsa.matrices import document_matrix, ppmi_matrix
    from w2v.models.lsa.svd import truncated_svd

    text = Text(corpus, settings, keeps_lines=not settings.window)
    check_outputs(
        [*output_files(output, format), *output_files(save_documents, format), save_vocab], text.files
    )
    with read_text(text, settings, progress) as prepared:
        words, size = prepared.summary.words, settings.size
        if size > words:
            raise InputError(f"{words:,} words have at most as many dimensions; lower -size or -min-count")
        check_memory(6 * words, size)
        parts = (
            ppmi_matrix(prepared, settings, progress)
            if settings.window
            else document_matrix(prepared, settings)
        )
    axes, values = truncated_svd(parts, size, settings.seed, progress)
    vectors = finish(
        prepared.vocabulary, axes * values ** (0.5 if settings.window else 1), output, format, save_vocab
    )
    if save_documents is not None:
        documents = Table.of(np.concatenate([part @ axes for part in parts]))
        Vectors(Words(map(str, range(1, len(documents) + 1))), documents).save(save_documents, format)
    return vectors

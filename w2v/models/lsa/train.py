"""Latent semantic analysis (Deerwester et al., 1990), also on word pairs (Levy and Goldberg, 2014)."""

from typing import Any

from w2v.corpus.text import Corpus, Text
from w2v.engine.matrices import check_memory
from w2v.errors import InputError, SettingError, option
from w2v.events import Progress, ignore
from w2v.extras import require_extra
from w2v.io.inputs import PathLike
from w2v.models.document_chunks import DocumentChunks, stacked
from w2v.models.lsa.inference import FoldingIn
from w2v.models.lsa.settings import LsaSettings
from w2v.models.outputs import Outputs, without_line_end
from w2v.models.reading import read_text
from w2v.parallel import thread_limit
from w2v.settings import build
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
    outputs = Outputs(
        words=output, documents=save_documents, format=format, vocabulary=save_vocab, model=save_model
    )
    with (
        thread_limit(settings.threads),
        outputs.committing(text.files),
        read_text(text, settings, progress) as prepared,
    ):
        _check_size(prepared.summary.words, settings.size)
        outputs.check_words(without_line_end(prepared.vocabulary).words)
        if settings.window:
            bands = ppmi_matrix(prepared, settings, progress)
            axes, values = truncated_svd(bands, settings.size, settings.seed, progress)
            return outputs.save_trained_words(prepared, axes * values**0.5)

        if save_documents is not None:
            chunks = DocumentChunks(prepared.ids)
            names = text.document_ids(chunks.documents)
            outputs.check_documents(names)
            check_memory(len(names), settings.size)
        bands, weights = document_matrix(prepared, settings)
        axes, values = truncated_svd(bands, settings.size, settings.seed, progress)
        del bands  # the documents' vectors need the room, and are made from the ids again
        fold_in = FoldingIn(settings.weighting, weights, axes)
        if save_documents is not None:
            outputs.save_documents(names, stacked(chunks.map(fold_in), len(names), settings.size))
        outputs.save_document_model("lsa", settings, prepared.vocabulary, fold_in.arrays())
        return outputs.save_trained_words(prepared, axes * values)


def _check_size(words: int, size: int) -> None:
    if size > words:
        raise InputError(
            f"{words:,} words have at most as many dimensions; "
            f"lower {option('size')} or {option('min_count')}"
        )
    check_memory(6 * words, size)  # ARPACK's 2 * size Lanczos vectors, a copy of them, and the result twice

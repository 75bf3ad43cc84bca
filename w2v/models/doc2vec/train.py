"""Paragraph vectors (Le and Mikolov, 2014): each document has a row, which learns to predict its words."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from w2v import kernel
from w2v.arrays import Floats, Numbers, slices
from w2v.corpus.ids import IdFile
from w2v.corpus.prepare import Prepared
from w2v.corpus.text import Corpus, Text
from w2v.engine.executors import Executor, Hogwild, Replicate
from w2v.engine.loop import run_epochs
from w2v.engine.matrices import BLOCK_VALUES, check_memory, randomise
from w2v.engine.schedule import Schedule
from w2v.errors import InputError
from w2v.events import Progress, ignore
from w2v.io.inputs import PathLike
from w2v.models.doc2vec.network import Network
from w2v.models.doc2vec.settings import Doc2vecSettings
from w2v.models.doc2vec.worker import DocumentWorker
from w2v.models.outputs import Outputs, without_line_end
from w2v.models.reading import read_text
from w2v.parallel import thread_limit
from w2v.settings import build
from w2v.transform.pooling import remove_direction
from w2v.vectors.storage.table import normalise_rows
from w2v.vectors.vectors import Vectors

# A small corpus learns too little at the usual rate. On newsgroup posts 0.025 was best for 2.4M tokens, and
# 0.1 far better for 340,000 and fewer; more epochs gained less. In between it follows 1 / sqrt(tokens).
USUAL_ALPHA, USUAL_TOKENS, HIGHEST_ALPHA = 0.025, 2.5e6, 0.1


def doc2vec(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_model: PathLike | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    executor: type[Executor] = Hogwild,
    **options: Any,
) -> Vectors:
    """Trains a vector for each line, row or list of tokens. The keys are the ids, or the numbers from 1.

    A document without a kept word gets zeros. `load_document_model` opens the file `save_model`, from which
    `embed` infers vectors for new documents.
    """
    settings = build(Doc2vecSettings, options)
    kernel.name()
    text = Text(corpus, settings, keeps_lines=True)
    outputs = Outputs(documents=output, format=format, vocabulary=save_vocab, model=save_model)
    with thread_limit(settings.threads), outputs.committing(text.files):
        with read_text(text, settings, progress) as prepared:
            if prepared.lines < 2:
                raise InputError(f"each line is a document, and {text.name} has only one with a kept word")
            settings = replace(settings, alpha=_first_alpha(prepared, settings))
            count = prepared.ids.length - prepared.summary.kept_tokens  # the rest are line ends
            check_memory(count + 3 * len(prepared.vocabulary), settings.size)
            names = text.document_ids(count)
            outputs.check_documents(names)
            rows = np.zeros((count, settings.size), np.float32)
            network = _train(prepared, rows, settings, executor, progress)
        arrays = network.arrays() | {"direction": _remove_common_direction(rows)}
        documents = outputs.save_documents(names, rows)
        outputs.save_document_model("doc2vec", settings, prepared.vocabulary, arrays)
        outputs.save_vocabulary(without_line_end(prepared.vocabulary))
        return documents


def _first_alpha(corpus: Prepared, settings: Doc2vecSettings) -> float:
    fitted = USUAL_ALPHA * math.sqrt(max(USUAL_TOKENS / corpus.summary.kept_tokens, 1))
    return settings.alpha or min(fitted, HIGHEST_ALPHA)


def _train(
    corpus: Prepared, rows: Floats, settings: Doc2vecSettings, executor: type[Executor], progress: Progress
) -> Network:
    assert settings.alpha is not None
    schedule = Schedule(corpus.ids.length, settings.epochs, settings.alpha, settings.seed)
    network = Network(settings, corpus.counts, schedule.chunk_count)
    # The words start at random and the documents at zero, so a document holds nothing but what it learned.
    for number, matrix in enumerate(network.matrices.values()):
        randomise(matrix.rows, settings.size, settings.seed + number)
    first_lines = _first_lines(corpus.ids, schedule.chunk_length)
    most_lines = 1 + int(np.diff(first_lines, append=len(rows)).max())

    def make_worker(replicate: Replicate) -> DocumentWorker:
        architecture = network.architecture(replicate, schedule.chunk_length, most_lines, is_frozen=False)
        return DocumentWorker(architecture, corpus.ids, first_lines, rows)

    run_epochs(
        executor(make_worker, schedule, settings.threads), progress, loss_limit=2 * network.chance_loss
    )
    return network


def _remove_common_direction(rows: Floats) -> Floats:
    """Every document learns that most words are not in it, which would make all of them look alike."""
    direction: Floats = normalise_rows(rows.mean(axis=0, dtype=np.float64)[None])[0]
    for block in slices(len(rows), BLOCK_VALUES // rows.shape[1]):
        remove_direction(rows[block], direction)
    return direction


def _first_lines(ids: IdFile, chunk_length: int) -> Numbers:
    """The line in which each chunk begins."""
    line_ends = np.zeros(-(-ids.length // chunk_length), np.int64)
    start = 0
    for block in ids.blocks():
        np.add.at(line_ends, (start + np.flatnonzero(block == 0)) // chunk_length, 1)
        start += len(block)
    return np.cumsum(line_ends) - line_ends

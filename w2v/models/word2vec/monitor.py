"""What is recorded after each epoch."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np

from w2v.evaluate.analogies import Questions, compute_accuracy
from w2v.events import EpochEnded, Event, Progress
from w2v.io.inputs import PathLike
from w2v.io.outputs import open_live
from w2v.models.word2vec.model import Model
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors

EVALUATED_WORDS = 30_000  # as is customary


def accuracy(model: Model, questions: Questions | None) -> float | None:
    if questions is None:
        return None
    vectors = model.word_vectors(np.arange(min(len(model.vocabulary), EVALUATED_WORDS)))
    matrix = vectors.table.values()
    if model.settings.add_context:
        for rows, term in model.context_terms(EVALUATED_WORDS):
            matrix[rows] += term
    return compute_accuracy(
        Vectors(vectors.words, Table.of(matrix), vectors.subwords), questions
    ).total.accuracy


@contextmanager
def logging_to(
    path: PathLike | None, history: Sequence[EpochEnded], progress: Progress
) -> Iterator[Progress]:
    """`progress`, with a JSON line written for each epoch: first for those of a resumed run's `history`."""
    if path is None:
        yield progress
        return
    with open_live(path) as write:

        def record(event: EpochEnded) -> None:
            fields = {
                name: value
                for name, value in asdict(event).items()
                if value is not None and name != "fraction"
            }
            write(f"{json.dumps(fields)}\n".encode())

        def report(event: Event) -> None:
            if isinstance(event, EpochEnded):
                record(event)
            progress(event)

        for event in history:
            record(event)
        yield report

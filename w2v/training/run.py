"""A training run from end to end: check, read, train, write."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from w2v import kernel
from w2v.corpus.prepare import Prepared, prepare
from w2v.corpus.text import Corpus, Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import DivergedError, InputError
from w2v.events import Progress, ignore
from w2v.inputs import PathLike
from w2v.outputs import check_outputs, scratch_file
from w2v.training.epochs import run_epochs
from w2v.training.memory import Matrix
from w2v.training.model import Model
from w2v.training.schedule import Schedule
from w2v.training.settings import Settings
from w2v.vectors.vectors import Vectors
from w2v.vectors.writing import output_files


def train(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    eos: bool = True,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Vectors:
    """Trains word vectors on a path, a list of paths, or an iterable of token lists, which is read once.

    With `output` they are also saved, as by `Vectors.save`. `eos=False` leaves out the row for </s>.
    The other options are the fields of `w2v.Settings`.
    """
    settings = Settings(**options)
    kernel.name()
    outputs = [] if output is None else output_files(output, format)
    with _prepared(corpus, settings, [*outputs, save_vocab], progress) as prepared:
        rows = _learn(prepared, settings, progress)
    words = prepared.vocabulary.words
    if not eos:
        words, rows = words.take(np.arange(1, len(words))), rows[1:]
    vectors = Vectors(words, rows[:, : settings.size])
    if output is not None:
        vectors.save(output, format)
    if save_vocab is not None:
        prepared.vocabulary.save(save_vocab)
    return vectors


def count_words(
    corpus: Corpus, *, save_vocab: PathLike | None = None, progress: Progress = ignore, **options: Any
) -> None:
    """Builds the vocabulary that `train` would use, and trains nothing."""
    with _prepared(corpus, Settings(**options), [save_vocab], progress) as prepared:
        if save_vocab is not None:
            prepared.vocabulary.save(save_vocab)


@contextmanager
def _prepared(
    corpus: Corpus, settings: Settings, outputs: list[PathLike | None], progress: Progress
) -> Iterator[Prepared]:
    text = Text(corpus, settings)
    check_outputs(outputs, [*text.files, settings.read_vocab])
    given = None
    if settings.read_vocab is not None:
        # Not in the corpus's encoding: vocabularies are saved as UTF-8.
        given = Vocabulary.read(settings.read_vocab, errors=settings.errors)
    with scratch_file(settings.temp_dir) as file:
        yield prepare(text, file, given, settings.max_vocab, progress)


def _learn(prepared: Prepared, settings: Settings, progress: Progress) -> Matrix:
    summary = prepared.summary
    counts = (
        f"{summary.tokens:,} tokens, of which {summary.kept_tokens:,} are of the {summary.words:,} words kept"
    )
    if not prepared.has_pairs:
        raise InputError(
            f"no line has two kept words ({counts}); put whole sentences on a line, or lower -min-count"
        )
    model = Model(prepared.vocabulary, settings)
    schedule = Schedule(prepared.ids.length, settings.epochs, model.alpha, settings.seed)
    workers = model.workers(prepared, schedule)
    last = run_epochs(workers, schedule, progress)
    if not any(worker.predictions for worker in workers):
        raise InputError(f"subsampling left nothing to train on ({counts}); use -sample 0")
    # Runaway values can stay finite. Then the model ends far worse than it began.
    if not (
        last.loss < 2 * model.untrained_loss and np.isfinite([model.inputs.min(), model.inputs.max()]).all()
    ):
        raise DivergedError(f"training diverged: the loss ended at {last.loss:.3g}; lower -alpha")
    return model.inputs

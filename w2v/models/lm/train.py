"""Training a language model, from end to end."""

import zlib
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from w2v import kernel
from w2v.corpus.prepare import Prepared, prepare
from w2v.corpus.text import Corpus, Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.checkpoint import Checkpoint, RunState, corpus_mark
from w2v.engine.loop import run_epochs
from w2v.engine.saving import Saver, open_for_resuming
from w2v.errors import DivergedError, InputError, SettingError, option
from w2v.events import Progress, ignore
from w2v.io.inputs import PathLike
from w2v.io.outputs import scratch_file
from w2v.models.lm.model import UNKNOWN, LanguageModel
from w2v.models.lm.settings import LmRunOptions, LmSettings
from w2v.models.lm.validation import Validation, read_held_out
from w2v.models.lm.weights import Optimiser, first_weights
from w2v.models.lm.worker import SharedLayers, StreamSchedule
from w2v.models.outputs import Outputs
from w2v.parallel import one_blas_thread, thread_limit
from w2v.settings import split
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import END_OF_LINE, Words

MODEL_NAME = "lm"  # in checkpoints


def lm(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Vectors:
    """Trains a neural language model on anything that `train` reads, and returns its input embeddings.

    `save_model` keeps the whole network, for `load_language_model`.
    """
    run, given = split(LmRunOptions, options, LmSettings)
    settings = LmSettings(**given)
    if run.valid is not None and settings.loss == "hinge":
        raise SettingError(f"{option('loss', 'hinge')} gives no perplexity; leave out {option('valid')}")
    kernel.name()
    if resumed := open_for_resuming(run.checkpoint, run.resume):
        resumed.check_model(MODEL_NAME)
        resumed.check_settings(settings)
    text = Text(corpus, settings)
    valid = None if run.valid is None else Text(run.valid, settings, keeps_lines=True)
    outputs = Outputs(
        words=output, format=format, vocabulary=save_vocab, model=run.save_model, checkpoint=run.checkpoint
    )
    with (
        thread_limit(settings.threads),
        outputs.committing([*text.files, *(valid.files if valid else ())]),
        scratch_file(settings.temp_dir) as file,
    ):
        held_out = read_held_out(valid) if valid else []
        prepared = prepare(text, file, partial(_choose_words, settings), progress, unknown=UNKNOWN)
        prepared.require_pairs()
        # <unk> may never occur, and must still have a probability.
        vocabulary = replace(
            prepared.vocabulary, counts=np.append(prepared.lines, prepared.counts[1:]).clip(1)
        )
        outputs.check_words(vocabulary.words)
        model = LanguageModel(settings, vocabulary, first_weights(settings, len(vocabulary)))
        _learn(model, prepared, text.name, held_out, run, resumed, progress)

        rows = np.append(0, np.flatnonzero(prepared.counts))
        vectors = outputs.save_words(vocabulary.take(rows), Table.of(model.weights["embeddings"])[rows])
        if run.save_model is not None:
            model.save(run.save_model)
        return vectors


def _choose_words(settings: LmSettings, found: Vocabulary) -> Vocabulary:
    """The frequent words, and <unk> with the count of all the others."""
    kept = found.most_frequent(settings.min_count, settings.max_vocab)
    if len(kept) == 1:
        return kept  # which is refused
    unknown = Words([END_OF_LINE, UNKNOWN])
    rest = Vocabulary(unknown, np.array([0, found.counts.sum() - kept.counts.sum()]))
    return kept.plus(rest).most_frequent(1, always=unknown)


def _learn(
    model: LanguageModel,
    corpus: Prepared,
    corpus_name: str,
    held_out: list[str],
    run: LmRunOptions,
    resumed: Checkpoint | None,
    progress: Progress,
) -> None:
    settings, history = model.settings, resumed.position.history if resumed else ()
    schedule, optimiser = StreamSchedule(corpus.ids.length, settings), Optimiser(model.weights)
    validation = Validation(held_out, model, schedule, history) if held_out else None
    saver = None
    if run.checkpoint is not None:
        groups = {
            "": model.weights,
            "squares_": optimiser.squares,
            "best_": validation.best if validation else {},
        }
        arrays = {prefix + name: group[name] for prefix, group in groups.items() for name in group}
        # The held-out text steers the run, so it belongs to its input.
        mark = corpus_mark(corpus, zlib.crc32("\n".join(held_out).encode("utf-8", "surrogateescape")))
        if resumed:
            if resumed.corpus["origin"] != mark["origin"]:
                raise InputError(f"{option('valid')} has changed since {resumed.path} was made")
            resumed.check_corpus(mark, model.vocabulary, corpus_name)
            for name, matrix in arrays.items():
                resumed.restore(name, matrix)
        no_words = model.vocabulary.without(model.vocabulary)
        state = RunState(MODEL_NAME, settings, mark, model.vocabulary, no_words, arrays)
        saver = Saver(run.checkpoint, run.checkpoint_every, state)

    with one_blas_thread():
        run_epochs(
            SharedLayers(model, optimiser, schedule, corpus.ids, finishes_chunks=saver is not None),
            progress,
            start=resumed.position if resumed else None,
            loss_limit=3 * model.output.chance_loss,
            review=validation.review if validation else lambda ended: ended,
            saver=saver,
        )
    for name, matrix in model.weights.items():
        if validation:
            matrix[:] = validation.best[name]
        if not np.isfinite([matrix.min(), matrix.max()]).all():
            raise DivergedError(f"training diverged: values are not finite; lower {option('alpha')}")

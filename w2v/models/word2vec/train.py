"""A training run from end to end: check, read, train, write."""

import math
from functools import partial
from typing import Any

import numpy as np

from w2v import kernel
from w2v.corpus.prepare import Prepared, prepare
from w2v.corpus.text import Corpus, Text
from w2v.engine.checkpoint import Checkpoint
from w2v.engine.loop import run_epochs
from w2v.engine.saving import Saver, input_mark, open_for_resuming
from w2v.engine.schedule import Position
from w2v.errors import DivergedError, InputError, SettingError
from w2v.evaluate.analogies import Questions, read_questions
from w2v.events import Chosen, Progress, ignore
from w2v.io.inputs import PathLike
from w2v.io.outputs import check_outputs, scratch_file
from w2v.limits import check_range
from w2v.models.word2vec.build import assemble
from w2v.models.word2vec.model import Model
from w2v.models.word2vec.monitor import accuracy, logging_to
from w2v.models.word2vec.warm_start import Origin
from w2v.vectors.formats.fasttext import check_storable
from w2v.vectors.formats.writing import check_not_terminal, output_files
from w2v.vectors.vectors import Vectors


def train(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    preset: str | None = None,
    format: str | None = None,
    eos: bool = True,
    save_vocab: PathLike | None = None,
    save_context: PathLike | None = None,
    save_model: PathLike | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: float = 600,
    resume: bool = False,
    log: PathLike | None = None,
    eval: PathLike | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Vectors:
    """Trains word vectors on a path, a list of paths, or an iterable of token lists, which is read once.

    With `output` they are also saved, as by `Vectors.save`. `eos=False` leaves out the row for </s>.
    `checkpoint_every` is in seconds. The other options are the fields of `w2v.Settings`; they override
    a `preset`, which is "fast" or "best".
    """
    origin = Origin(options, preset)
    settings = origin.settings
    kernel.name()
    check_range("checkpoint-every", checkpoint_every, 0.0)
    if checkpoint == "-" or (resume and checkpoint is None):
        raise SettingError("name a file for the state with --checkpoint")
    if save_context is not None and not settings.negative:
        raise SettingError("only negative sampling has context vectors to save")
    if save_model is not None:
        check_not_terminal(save_model)
    outputs = output_files(output, format) + output_files(save_context, format)
    text = _open(corpus, origin, [*outputs, save_model, save_vocab, checkpoint, log], eval)
    questions = None if eval is None else read_questions(eval)
    saved = open_for_resuming(checkpoint, resume)
    if saved:
        saved.check_settings(origin.settings_for(saved.corpus["tokens"]))

    with scratch_file(settings.temp_dir) as file:
        prepared = prepare(text, file, origin.choose_words, progress)
        prepared.require_pairs()
        if save_model is not None:
            check_storable(prepared.vocabulary.words)
        if preset:
            progress(Chosen(preset, origin.preset_for(prepared.summary.tokens)))
        model = Model(prepared.vocabulary, origin.settings_for(prepared.summary.tokens))
        origin.fill(model)
        if saved:
            saved.check_corpus(input_mark(prepared, model), prepared.vocabulary, text.name)
            for name, matrix in model.matrices().items():
                matrix[:] = saved.matrix(name, matrix.shape)
        with logging_to(log, saved.position.history if saved else (), progress) as report:
            end = _learn(model, prepared, saved, checkpoint, checkpoint_every, questions, report)
    _check_result(model, prepared, end)

    model.add_context()
    vectors = model.word_vectors(start=not eos)
    if output is not None:
        vectors.save(output, format)
    if save_context is not None:
        model.context_vectors(start=not eos).save(save_context, format)
    if save_model is not None:
        model.save(save_model)
    if save_vocab is not None:
        prepared.vocabulary.save(save_vocab)
    return vectors


def count_words(
    corpus: Corpus,
    *,
    preset: str | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> None:
    """Builds the vocabulary that `train` would use, and trains nothing."""
    origin = Origin(options, preset)
    text = _open(corpus, origin, [save_vocab])
    with scratch_file(origin.settings.temp_dir) as file:
        vocabulary = prepare(text, file, origin.choose_words, progress).vocabulary
    if save_vocab is not None:
        vocabulary.save(save_vocab)


def _open(corpus: Corpus, origin: Origin, outputs: list[PathLike | None], *inputs: PathLike | None) -> Text:
    settings = origin.settings
    text = Text(corpus, settings)
    check_outputs(
        outputs, [*text.files, settings.read_vocab, settings.init_vectors, settings.continue_from, *inputs]
    )
    return text


def _learn(
    model: Model,
    corpus: Prepared,
    saved: Checkpoint | None,
    checkpoint: PathLike | None,
    seconds: float,
    questions: Questions | None,
    progress: Progress,
) -> Position:
    schedule, crew = assemble(model, corpus)
    start = saved.position if saved else Position()
    if start.chunk >= schedule.chunk_count:
        raise InputError(f"{checkpoint} is damaged: it is further on than the text is long")
    run = partial(run_epochs, crew, schedule, start, progress, evaluate=partial(accuracy, model, questions))
    if checkpoint is None:
        return run()
    saver = Saver(checkpoint, seconds, model, corpus, crew)
    if saved:
        saver.restore_private_rows(saved)
    with saver.signals:
        return run(wants_rest=saver.is_due, at_rest=saver.save)


def _check_result(model: Model, corpus: Prepared, end: Position) -> None:
    if not any(epoch.loss for epoch in end.history):
        raise InputError(
            f"the text gave nothing to learn from ({corpus.describe()}); add text, or use -sample 0"
        )
    # Runaway values can stay finite. Then the loss ends far above that of tossing coins. A model that is
    # already trained can be that wrong about new text, but not a hundred times so.
    settings, loss = model.settings, end.history[-1].loss
    coins = math.log(2) * (settings.negative + 1 + settings.hs * (math.log2(len(model.inputs)) + 1))
    worst = coins * (100 if settings.continue_from or settings.init_vectors else 2)
    if not (loss < worst and np.isfinite([model.inputs.min(), model.inputs.max()]).all()):
        raise DivergedError(f"training diverged: the loss ended at {loss:.3g}; lower -alpha")

"""A training run from end to end: check, read, train, write."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from w2v import kernel
from w2v.arrays import Mask, Numbers
from w2v.corpus.hold_out import check_hold_out
from w2v.corpus.prepare import Prepared, prepare
from w2v.corpus.resample import resample
from w2v.corpus.text import Corpus, Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.checkpoint import Checkpoint, RunState, corpus_mark
from w2v.engine.executors import Deterministic, Executor, Hogwild
from w2v.engine.loop import run_epochs
from w2v.engine.saving import Saver, open_for_resuming, with_private_rows
from w2v.errors import DivergedError, InputError, SettingError, option
from w2v.evaluate.analogies import Questions, read_questions
from w2v.events import Chosen, Grown, Lengthened, Progress, ignore
from w2v.io.inputs import PathLike
from w2v.io.npz import Part
from w2v.io.outputs import committing, scratch_file
from w2v.models.untrained import rows_to_write
from w2v.models.word2vec.build import build, loss_limit
from w2v.models.word2vec.model import MODEL_NAME, Model, untrained_words
from w2v.models.word2vec.monitor import accuracy, logging_to
from w2v.models.word2vec.resolve import Request
from w2v.models.word2vec.settings import RunOptions, Settings
from w2v.models.word2vec.warm_start import WarmStart
from w2v.parallel import thread_limit
from w2v.settings import split
from w2v.vectors.formats.fasttext import check_storable
from w2v.vectors.formats.writing import check_not_terminal, check_words, committing_vectors, output_files
from w2v.vectors.vectors import Vectors, load

if TYPE_CHECKING:
    from w2v.models.word2vec.cluster import Cluster


@dataclass(frozen=True)
class Job:
    """A run whose files have been checked, and whose corpus has been read."""

    run: RunOptions
    settings: Settings
    start: WarmStart
    resumed: Checkpoint | None
    questions: Questions | None
    corpus: Prepared
    corpus_name: str
    rare: Vocabulary | None  # the counts below the limit, if a checkpoint is to carry them
    cluster: "Cluster | None"


def train(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    progress: Progress = ignore,
    executor: type[Executor] | None = None,
    **options: Any,
) -> Vectors:
    """Trains word vectors on a path, a list of paths, or an iterable of token lists, which is read once.

    With `output` they are also saved, as by `Vectors.save`. Any option overrides a `preset`, which is "fast",
    "best", "documents" or "items". `executor` replaces the way in which workers are driven.

    With `mpi`, every rank must make this call. Rank 0 gets the written file, and the others None.
    """
    if options.get("mpi"):
        if executor is not None:
            raise SettingError(f"{option('mpi', True)} has its own executor")
        is_first = train_on_cluster(corpus, output, progress=progress, **options)
        return cast(Vectors, load(cast(PathLike, output)) if is_first else None)
    with _opened(corpus, output, options, progress) as job:
        return cast(Vectors, _train(job, output, executor, progress))


def train_on_cluster(
    corpus: Corpus, output: PathLike | None, *, progress: Progress = ignore, **options: Any
) -> bool:
    """`train` with `mpi`, without opening the result. Returns whether this is rank 0, which wrote it."""
    with _leading(corpus, options) as cluster:
        if cluster is None:
            return False
        if output is None or output == "-":
            raise SettingError(f"with {option('mpi', True)}, the output must be a file of vectors")
        with _opened(corpus, output, options, progress, cluster) as job:
            _train(job, output, None, progress)
    return True


def _leading(corpus: Corpus, options: dict[str, Any]) -> "AbstractContextManager[Cluster | None]":
    from w2v.models.word2vec.cluster import leading  # one machine need not wait for its import

    return leading(corpus, options)


def _train(
    job: Job, output: PathLike | None, executor: type[Executor] | None, progress: Progress
) -> Vectors | None:
    job.corpus.require_pairs()
    for path in (output, job.run.save_context):
        check_words(path, job.run.format, job.corpus.vocabulary.words)
    if job.run.save_model is not None:
        check_storable(job.corpus.vocabulary.words)
    model = job.cluster.model(job.settings) if job.cluster else Model(job.corpus, job.settings)
    job.start.fill(model)
    _learn(model, job, executor or (Deterministic if job.settings.deterministic else Hogwild), progress)
    model.finish()
    return _write(model, job, output)


def count_words(corpus: Corpus, *, progress: Progress = ignore, **options: Any) -> None:
    """Saves the vocabulary that `train` would, and trains nothing."""
    with _leading(corpus, options) if options.get("mpi") else nullcontext() as cluster:
        if options.get("mpi") and cluster is None:
            return
        with _opened(corpus, None, options | {"epochs": 1}, progress, cluster) as job:
            vocabulary, is_untrained = job.corpus.vocabulary, untrained_words(job.corpus, job.settings)
            if job.start.earlier or job.start.vectors or is_untrained.all():
                is_untrained[:] = False
            if job.run.save_vocab is not None:
                vocabulary.take(_rows_to_write(job, is_untrained)).save(job.run.save_vocab)


@contextmanager
def _opened(
    corpus: Corpus,
    output: PathLike | None,
    options: dict[str, Any],
    progress: Progress,
    cluster: "Cluster | None" = None,
) -> Iterator[Job]:
    """Everything that can be wrong is found before the corpus is read. Outputs appear when the block ends."""
    run, given = split(RunOptions, options, Settings)
    kernel.name()
    with thread_limit(given.get("threads")):
        start, resumed = WarmStart(given), open_for_resuming(run.checkpoint, run.resume)
        request = Request(given, run.preset, start.inherited, resumed)
        settings, _ = request.resolve()
        if resumed:
            resumed.check_model(MODEL_NAME)
            resumed.check_settings(settings)
        outputs = _outputs(output, run, settings)
        text, rare = cluster.text(settings, run) if cluster else Text(corpus, settings), None

        def choose_words(found: Vocabulary) -> Vocabulary:
            nonlocal rare
            counted = start.add_counts(found)
            vocabulary = start.choose_words(counted, settings)
            rare = None if run.checkpoint is None else counted.without(vocabulary)
            return vocabulary

        inputs = [*text.files, settings.read_vocab, settings.init_vectors, settings.continue_from, run.eval]
        with (
            committing_vectors(output, run.format, inputs),
            committing_vectors(run.save_context, run.format, inputs),
            committing(outputs, inputs),
            scratch_file(settings.temp_dir) as file,
        ):
            questions = (
                None if run.eval is None else read_questions(run.eval, settings.encoding, settings.errors)
            )
            if cluster:
                prepared = cluster.prepare(choose_words, progress)
            else:
                prepared = prepare(text, file, choose_words, progress, held_out=run.hold_out)
            settings, fitted = request.resolve(prepared)
            if start.earlier:
                progress(Grown(len(prepared.vocabulary) - len(start.earlier.vocabulary)))
            if run.preset:
                progress(Chosen(run.preset, fitted))
            elif fitted.get("epochs", 0) > Settings.epochs:
                progress(Lengthened(settings.epochs))
            with _part_to_train(prepared, settings) as part:
                yield Job(run, settings, start, resumed, questions, part, text.name, rare, cluster)


@contextmanager
def _part_to_train(corpus: Prepared, settings: Settings) -> Iterator[Prepared]:
    """The whole text, unless a setting asks for other lines. The vocabulary stays that of the whole."""
    with ExitStack() as stack:
        if settings.resample:
            corpus = resample(corpus, stack.enter_context(scratch_file(settings.temp_dir)), settings.seed)
        yield corpus


def _outputs(output: PathLike | None, run: RunOptions, settings: Settings) -> list[PathLike | None]:
    if run.save_context is not None and not settings.negative:
        raise SettingError("only negative sampling has context vectors to save")
    if run.save_model is not None:
        check_not_terminal(run.save_model)
    if run.hold_out is not None:
        check_hold_out(run.hold_out)
    vector_files = output_files(output, run.format) + output_files(run.save_context, run.format)
    return [*vector_files, run.save_model, run.save_vocab, run.hold_out, run.checkpoint, run.log]


def _resume(model: Model, job: Job) -> RunState | None:
    """Restores the matrices of a resumed run. Returns what its checkpoints are to hold, if it has any."""
    if job.rare is None:
        return None
    mark = corpus_mark(job.corpus, model.starting_rows)
    if job.resumed:
        job.resumed.check_corpus(mark, model.vocabulary, job.corpus_name)
        for name, matrix in model.matrices().items():
            job.resumed.restore(name, matrix)
        # A run ends with the words it began with.
        model.is_untrained[1:] = job.resumed.word_flags("untrained")[1:]
    arrays: dict[str, Part] = {**model.matrices(), "untrained": model.is_untrained}
    return RunState(MODEL_NAME, job.settings, mark, model.vocabulary, job.rare, arrays)


def _learn(model: Model, job: Job, executor: type[Executor], progress: Progress) -> None:
    run, settings, resumed = job.run, job.settings, job.resumed
    saver, state = None, _resume(model, job)
    if job.cluster:
        driver = job.cluster.executor(model)
    else:
        schedule, make_worker = build(model, job.corpus)
        driver = executor(make_worker, schedule, settings.threads)
    if state and run.checkpoint is not None:
        saver = Saver(run.checkpoint, run.checkpoint_every, with_private_rows(state, driver, resumed))
    with logging_to(run.log, resumed.position.history if resumed else (), progress) as report:
        end = run_epochs(
            driver,
            report,
            start=resumed.position if resumed else None,
            loss_limit=loss_limit(model),
            evaluate=partial(accuracy, model, job.questions),
            saver=saver,
        )
    if not any(epoch.loss for epoch in end.history):
        remedy = f"add text, or use {option('sample', 0)}" if settings.sample else "add text"
        raise InputError(f"the text gave nothing to learn from ({job.corpus.describe()}); {remedy}")
    if not model.is_finite():
        raise DivergedError(f"training diverged: values are not finite; lower {option('alpha')}")


def _write(model: Model, job: Job, output: PathLike | None) -> Vectors | None:
    run, rows = job.run, _rows_to_write(job, model.is_untrained)
    vector_rows = rows if run.eos else rows[1:]
    vectors = model.save_words(output, vector_rows, run.format)
    if run.save_context is not None:
        model.save_contexts(run.save_context, vector_rows, run.format)
    if run.save_model is not None:
        model.save(run.save_model, rows)
    if run.save_vocab is not None:
        model.vocabulary.take(rows).save(run.save_vocab)
    return vectors


def _rows_to_write(job: Job, is_untrained: Mask) -> Numbers:
    words = job.corpus.vocabulary.words
    if job.settings.keep_untrained:
        return np.arange(len(words))
    spared = words.find_all(job.start.kept_words).tolist()
    if job.settings.resample:  # a sample of the lines always misses some words, which is worth no warning
        return np.union1d(np.flatnonzero(~is_untrained), [0, *spared])
    return rows_to_write(words, is_untrained, spared)

"""GloVe (Pennington et al., 2014): word . context + two biases = log(count), by least squares."""

from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from w2v import kernel
from w2v.arrays import Floats
from w2v.corpus.cooccurrence import Counts, cooccurrences
from w2v.corpus.prepare import Prepared
from w2v.corpus.text import Corpus, Text
from w2v.engine.executors import Executor, Hogwild, Replicate
from w2v.engine.loop import run_epochs
from w2v.engine.matrices import check_memory, randomise, zero_rows
from w2v.engine.schedule import Schedule
from w2v.errors import DivergedError, option
from w2v.events import Progress, ignore
from w2v.io.inputs import PathLike
from w2v.io.outputs import scratch_file
from w2v.models.glove.settings import GloveSettings
from w2v.models.glove.worker import GloveWorker
from w2v.models.outputs import Outputs
from w2v.models.reading import read_text
from w2v.parallel import thread_limit
from w2v.settings import build
from w2v.vectors.vectors import Vectors

WEIGHT_POWER = 0.75  # the paper's
# In units of the limit on the last epoch's loss. Runs that reached 12 still ended with sound vectors.
# Those that ended with runaway values had passed 100, even where their loss came down again.
WORST_EPOCH = 25
CELL_BYTES = 16  # w2v_cell


def glove(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    executor: type[Executor] = Hogwild,
    **options: Any,
) -> Vectors:
    """Trains GloVe on anything that `train` reads. Each vector is the sum of a word's two rows."""
    settings = build(GloveSettings, options)
    kernel.name()
    text = Text(corpus, settings)
    outputs = Outputs(words=output, format=format, vocabulary=save_vocab)
    with (
        thread_limit(settings.threads),
        outputs.committing(text.files),
        scratch_file(settings.temp_dir) as cells,
    ):
        with read_text(text, settings, progress) as prepared:
            count, size = len(prepared.vocabulary), settings.size
            outputs.check_words(prepared.vocabulary.words)
            check_memory(3 * count, size)
            untrained_loss = _write_cells(prepared, cells, settings, progress)
        rows = zero_rows(2 * count, size + kernel.ROW_ALIGNMENT)  # the extra line holds the bias
        randomise(rows, size, settings.seed)
        words, contexts = rows[:count], rows[count:]
        _fit(cells, words, contexts, untrained_loss, settings, executor, progress)
        return outputs.save_trained_words(prepared, words[:, :size] + contexts[:, :size])


def _write_cells(corpus: Prepared, file: IO[bytes], settings: GloveSettings, progress: Progress) -> float:
    """Returns their total loss under vectors of zeros."""
    total, make = 0.0, partial(_cells, settings)
    for cells, loss in cooccurrences(corpus, settings.window, settings.memory, make, settings, progress):
        file.write(cells.data)
        total += loss
    file.flush()
    return total


def _cells(settings: GloveSettings, stripe: int, counts: Counts) -> tuple[NDArray[np.int32], float]:
    """In random order; and their total loss under vectors of zeros."""
    weights = np.minimum(counts.values / np.float32(settings.x_max), 1) ** WEIGHT_POWER
    targets = np.log(counts.values)
    columns = counts.words, counts.contexts, targets.view(np.int32), weights.view(np.int32)
    order = np.random.default_rng([settings.seed, 0, 1 + stripe]).permutation(len(weights))
    return np.column_stack(columns).take(order, axis=0).reshape(-1), float(np.sum(weights * targets**2)) / 2


def _fit(
    cells: IO[bytes],
    words: Floats,
    contexts: Floats,
    untrained_loss: float,
    settings: GloveSettings,
    executor: type[Executor],
    progress: Progress,
) -> None:
    length = cells.tell() // CELL_BYTES
    # The rate is constant, because AdaGrad slows each row by itself.
    schedule = Schedule(length, settings.epochs, settings.alpha, settings.seed, last_share=1)

    def make_worker(_: Replicate) -> GloveWorker:
        return GloveWorker(cells, length, schedule.chunk_length, words, contexts, settings.size)

    end = run_epochs(executor(make_worker, schedule, settings.threads), progress)
    # AdaGrad keeps even runaway values finite. Stretches differ widely in loss, so epochs are judged.
    losses, limit = [epoch.loss for epoch in end.history], 2 * untrained_loss / length + 0.01
    if not (losses[-1] < limit and max(losses) < WORST_EPOCH * limit):
        raise DivergedError(f"training diverged: the loss reached {max(losses):.3g}; lower {option('alpha')}")

"""GloVe (Pennington et al., 2014): word . context + two biases = log(count), by least squares."""

from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from w2v import kernel
from w2v.corpus.cooccurrence import Counts, cooccurrences
from w2v.corpus.text import Corpus, Text
from w2v.engine.executors import Hogwild
from w2v.engine.loop import run_epochs
from w2v.engine.matrices import Matrix, check_memory, randomise, zero_rows
from w2v.engine.schedule import Position, Schedule
from w2v.errors import DivergedError
from w2v.events import Progress, ignore
from w2v.io.inputs import PathLike
from w2v.io.outputs import check_outputs, scratch_file
from w2v.models.count_based import finish, read_text
from w2v.models.glove.worker import GloveWorker
from w2v.models.settings import GloveSettings
from w2v.vectors.formats.writing import output_files
from w2v.vectors.vectors import Vectors

WEIGHT_POWER = 0.75
CELL_BYTES = 16  # w2v_cell


def glove(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Vectors:
    """Trains GloVe on anything that `train` reads. Each vector is the sum of a word's two rows.

    The options are `size`, `window`, `x_max`, `epochs`, `alpha`, `memory` in bytes, `seed`, `max_vocab`,
    and `train`'s for reading.
    """
    settings = GloveSettings(**options)
    kernel.name()
    text = Text(corpus, settings)
    check_outputs([*output_files(output, format), save_vocab], text.files)
    with scratch_file(settings.temp_dir) as cells:
        with read_text(text, settings, progress) as prepared:
            count, size = len(prepared.vocabulary), settings.size
            check_memory(3 * count, size)
            make, blind_loss = partial(_cells, settings), 0.0
            for stripe, loss in cooccurrences(
                prepared, settings.window, settings.memory, make, settings, progress
            ):
                cells.write(stripe.data)
                blind_loss += loss
        cells.flush()
        rows = zero_rows(2 * count, size + kernel.ROW_ALIGNMENT)  # the extra line holds the bias
        randomise(rows, size, settings.seed)
        _fit(cells, rows[:count], rows[count:], blind_loss, settings, progress)
    matrix = rows[:count, :size] + rows[count:, :size]
    return finish(prepared.vocabulary, matrix, output, format, save_vocab)


def _cells(settings: GloveSettings, stripe: int, counts: Counts) -> tuple[NDArray[np.int32], float]:
    """In random order; and their total loss under vectors of zeros."""
    weights = np.minimum(counts.values / np.float32(settings.x_max), 1) ** WEIGHT_POWER
    targets = np.log(counts.values)
    columns = counts.words, counts.contexts, targets.view(np.int32), weights.view(np.int32)
    order = np.random.default_rng([settings.seed, 0, 1 + stripe]).permutation(len(weights))
    return np.column_stack(columns).take(order, axis=0).reshape(-1), float(np.sum(weights * targets**2)) / 2


def _fit(
    cells: IO[bytes],
    words: Matrix,
    contexts: Matrix,
    blind_loss: float,
    settings: GloveSettings,
    progress: Progress,
) -> None:
    length = cells.tell() // CELL_BYTES
    # The rate is constant, because AdaGrad slows each row by itself.
    schedule = Schedule(length, settings.epochs, settings.alpha, settings.seed, last_share=1)
    workers = [
        GloveWorker(cells, length, schedule.chunk_length, words, contexts, settings.size)
        for _ in range(min(settings.threads, schedule.chunk_count))
    ]
    loss = run_epochs(Hogwild(workers), schedule, Position(), progress).history[-1].loss
    if not loss < 2 * blind_loss / length + 0.01:  # AdaGrad keeps even runaway values finite
        raise DivergedError(f"training diverged: the loss ended at {loss:.3g}; lower -alpha")

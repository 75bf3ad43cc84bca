"""How the text is dealt out in batches, and the worker that trains on them."""

import math
import threading
from collections.abc import Generator
from typing import cast

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.corpus.ids import IdFile
from w2v.engine.executors import Hogwild
from w2v.engine.schedule import Epoch, Schedule
from w2v.engine.worker import Worker
from w2v.models.lm.model import LanguageModel
from w2v.models.lm.networks import STREAMS, Dropout
from w2v.models.lm.settings import LmSettings
from w2v.models.lm.weights import Gradient, Optimiser

LONGEST_STREAM = 256  # ids; each starts without the beginning of its line, which should be rare
FEWEST_CHUNKS = 16  # where the text allows, since the rate falls chunk by chunk
MOST_WORKERS = 8  # all write to the same layers, so each one more makes every gradient a step staler


class StreamSchedule(Schedule):
    """A chunk is `streams` stretches of `stream_length` ids, evenly spread over the text."""

    def __init__(self, length: int, settings: LmSettings) -> None:
        super().__init__(length, settings.epochs, settings.alpha, settings.seed)
        # A short text gets smaller batches, and so more updates.
        self.streams = min(max(length // (FEWEST_CHUNKS * LONGEST_STREAM), 1), STREAMS)
        self.stream_length = min(math.ceil(LONGEST_STREAM / settings.bptt) * settings.bptt, length)
        self.chunk_length = self.streams * self.stream_length
        self.chunk_count = math.ceil(length / self.chunk_length)
        self.total_chunks = self.chunk_count * settings.epochs

    def read(self, ids: IdFile, chunk: int, seed: int) -> Numbers:
        """[step, stream], with one more step for the last target. The text is a ring, which each epoch's
        `seed` cuts in other places."""
        words = np.empty((self.stream_length + 1, self.streams), np.int64)
        for stream in range(self.streams):
            start = (seed + (stream * self.chunk_count + chunk) * self.stream_length) % ids.length
            words[:, stream] = ids.read(start, start + len(words))
            if (past_end := start + len(words) - ids.length) > 0:
                words[-past_end:, stream] = ids.read(0, past_end)
        return words


class LmWorker(Worker):
    """Its work is matrix products, so it is written in Python, and keeps its totals itself."""

    tokens = predictions = 0
    loss = peak_loss = 0.0

    def __init__(
        self, model: LanguageModel, optimiser: Optimiser, schedule: StreamSchedule, ids: IdFile
    ) -> None:
        self.model, self.optimiser, self.schedule, self.ids = model, optimiser, schedule, ids
        self.gradient = Gradient(optimiser.weights)
        self.abandoned = threading.Event()  # once it is set, the rest of a chunk is skipped

    def run(self, chunks: Numbers, alphas: Floats, seed: int) -> None:
        for chunk, rate in zip(chunks.tolist(), alphas.tolist(), strict=True):
            words = self.schedule.read(self.ids, chunk, seed)
            with np.errstate(all="ignore"):  # the loop reports values that run away
                loss = self._train(words, rate, np.random.default_rng([seed, chunk]))
            count = words[1:].size
            self.tokens += int(np.count_nonzero(words[1:]))
            self.predictions, self.loss = self.predictions + count, self.loss + loss
            self.peak_loss = max(self.peak_loss, loss / count)

    def _train(self, words: Numbers, alpha: float, random: np.random.Generator) -> float:
        network, settings, gradient = self.model.network, self.model.settings, self.gradient
        state, total = network.first_state(words.shape[1]), 0.0
        for start in range(0, len(words) - 1, settings.bptt):
            if self.abandoned.is_set():
                break
            batch = words[start : start + settings.bptt + 1]
            dropout = Dropout(settings.dropout, *random.integers(1 << 32, size=2).tolist())
            hidden, state, backward = network.forward(batch[:-1], state, dropout)
            rows = gradient.words[settings.output_matrix]
            loss, errors = self.model.output.train(hidden, batch[1:].ravel(), rows, random)
            backward(errors, gradient)
            self.optimiser.step(gradient, len(hidden), alpha)
            gradient.clear()
            total += loss
        return total


class SharedLayers(Hogwild):
    """A chunk of the full softmax takes seconds, so Ctrl-C waits for it only if a checkpoint needs that."""

    fewest_merges = 20  # here, chunks: a worker needs some hundred updates to outlast its staleness

    def __init__(
        self,
        model: LanguageModel,
        optimiser: Optimiser,
        schedule: StreamSchedule,
        ids: IdFile,
        finishes_chunks: bool,
    ) -> None:
        self.finishes_chunks = finishes_chunks
        threads = min(model.settings.threads, MOST_WORKERS)
        super().__init__(lambda _: LmWorker(model, optimiser, schedule, ids), schedule, threads)

    def run(self, epoch: Epoch, start: int, pause: threading.Event) -> Generator[int, None, None]:
        if not self.finishes_chunks:
            for worker in self.workers:
                cast(LmWorker, worker).abandoned = pause
        return super().run(epoch, start, pause)

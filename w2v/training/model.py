"""The matrices and tables of a word2vec model, and the workers that train them."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.prepare import Prepared
from w2v.corpus.vocabulary import Vocabulary
from w2v.training.losses import HierarchicalSoftmax, Loss, NegativeSampling
from w2v.training.memory import Matrix, check_memory, zero_rows
from w2v.training.rows import Rows
from w2v.training.schedule import Schedule
from w2v.training.settings import Settings
from w2v.training.sharing import Sharing
from w2v.training.tables import alias_table, huffman_paths
from w2v.training.windows import Windows
from w2v.training.worker import Cbow, SkipGram, Worker

NOISE_EXPONENT = 0.75
STRANDS = 4  # windows, far apart in a chunk, that share their negatives; CBOW takes them in one step
SAFE_REPEATS = 4
LONGEST_MARGIN = 100_000  # ids


class Model:
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self.settings = settings
        self.counts = np.append(0, vocabulary.counts[1:])  # </s> is never trained
        words = len(vocabulary)
        check_memory(words * (1 + bool(settings.negative) + settings.hs), settings.size)
        self.inputs = random_rows(words, settings.size, settings.seed)
        self.outputs = zero_rows(words if settings.negative else 0, settings.size)
        self.nodes = zero_rows(words if settings.hs else 0, settings.size)
        self.chances = keep_chances(self.counts, settings.sample)
        self.noise = self.counts**NOISE_EXPONENT / np.sum(self.counts**NOISE_EXPONENT)
        self.alpha = settings.first_alpha * min(1, SAFE_REPEATS / self._repeats())
        self.untrained_loss = math.log(2) * (settings.negative + 1 + settings.hs * (math.log2(words) + 1))

    def workers(self, corpus: Prepared, schedule: Schedule) -> list[Worker]:
        """One for each thread, or fewer in a short run."""
        settings, length = self.settings, schedule.chunk_length
        sharing = Sharing(settings.threads, schedule.chunk_count * settings.epochs, self.alpha)
        keep = (self.chances * (2**32 - 1)).astype(np.uint32)
        centres = corpus.counts * self.chances * (length / corpus.ids.length)  # of each word, in a chunk
        # Enough ids that a whole window of them all but surely survives subsampling.
        margin = min(math.ceil((2 * settings.window + 8) * length / centres.sum()), LONGEST_MARGIN)

        contexts = settings.window + 1  # on average
        plan = sharing.plan(centres, contexts)
        pairs = contexts if settings.skipgram else 1
        losses = []
        if settings.hs:
            losses.append(self._hierarchical_softmax(centres, pairs, sharing))
        if settings.negative:
            losses.append(self._negative_sampling(centres, pairs, sharing, length))
        architecture, most_inputs = (SkipGram, 16) if settings.skipgram else (Cbow, STRANDS)
        return [
            architecture(
                Windows(corpus.ids, keep, length, margin, settings.window, STRANDS),
                Rows(self.inputs, plan),
                [make_loss() for make_loss in losses],
                settings.size,
                most_inputs,
            )
            for _ in range(sharing.workers)
        ]

    def _repeats(self) -> float:
        """How often one step is expected to hold the same pair of rows: about 1, unless there are very few
        words. The changes add up, as if the learning rate were that much higher."""
        shares = self.counts * self.chances / np.sum(self.counts * self.chances)
        inputs = 1 + self.settings.window * np.sum(shares**2)
        return float(inputs * (1 + self.settings.negative * np.sum(self.noise**2)))

    def _hierarchical_softmax(
        self, centres: NDArray[np.float64], pairs: int, sharing: Sharing
    ) -> Callable[[], Loss]:
        starts, steps = huffman_paths(self.counts)
        visits = np.bincount(steps >> 1, np.repeat(centres, np.diff(starts))).astype(np.float64)
        plan = sharing.plan(visits, pairs)
        return lambda: HierarchicalSoftmax(Rows(self.nodes, plan), starts, steps)

    def _negative_sampling(
        self, centres: NDArray[np.float64], pairs: int, sharing: Sharing, chunk_length: int
    ) -> Callable[[], Loss]:
        negatives, table = self.settings.negative, alias_table(self.noise)
        draws = self.noise * centres.sum() * negatives / STRANDS
        plan = sharing.plan(centres + draws, pairs * STRANDS)
        reuse = STRANDS if self.settings.skipgram else 1
        return lambda: NegativeSampling(Rows(self.outputs, plan), table, negatives, reuse, chunk_length)


def keep_chances(counts: NDArray[np.int64], sample: float) -> NDArray[np.float64]:
    """The chance that a token survives subsampling: sqrt(q) + q, where q = sample / the word's share."""
    if not sample:
        return np.ones(len(counts))
    q = sample * counts.sum(dtype=np.float64) / np.maximum(counts, 1)
    chances: NDArray[np.float64] = np.minimum(np.sqrt(q) + q, 1)
    return chances


def random_rows(count: int, size: int, seed: int) -> Matrix:
    """Uniform in +-0.5 / sqrt(size), so that a row's length is the same at any size."""
    rows = zero_rows(count, size)
    np.random.default_rng([seed, 0]).random(out=rows, dtype=np.float32)
    rows -= 0.5
    rows *= size**-0.5
    rows[:, size:] = 0
    return rows

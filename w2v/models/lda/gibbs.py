"""Runs the Gibbs sampler on any number of threads, always to the same result.

A sweep goes in rounds. In a round the threads sample some chunks against counts that nobody writes to, and
then all their moves are applied. So a token sees its own document as it is, and other documents as they were
at most a round ago. The engine's replicas would not do: they merge gradients, and counts must stay exact.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Ids
from w2v.corpus.ids import IdFile
from w2v.corpus.prepare import Prepared
from w2v.events import Progress, Working
from w2v.models.document_chunks import CHUNK_IDS, DocumentChunks
from w2v.models.lda.inference import TopicMixer, padded, sorted_in_documents
from w2v.models.lda.sampler import apply_moves, sample
from w2v.models.lda.settings import GREATEST_PRIOR, LEAST_PRIOR, LdaSettings
from w2v.parallel import ordered_map, thread_count, thread_pool

FEWEST_ROUNDS = 4  # in a sweep. On 20 Newsgroups, 24 gave 2% less perplexity, but work for only two threads
ROUND_CHUNKS = 64  # at most; it bounds the threads, and the waiting moves to 64 MB
SHORTEST_CHUNK = 1 << 15  # ids, where the text allows: starting a chunk costs as much as sampling 3,000
FIRST_ALPHA, FIRST_BETA = 0.1, 0.01
BURN_IN = 10  # sweeps before the priors are learned: until then they would be fitted to the random start
BETA_STEPS = 5  # of the fixed-point update each time
BETA_EVERY = 10  # sweeps; fitting it reads the whole table of counts
AVERAGED_SHARE = 0.25  # of the sweeps, at the end. Their mean foretells new text better than any one of them
AVERAGED_EVERY = 5  # sweeps; successive ones are nearly equal

Sampled = tuple[NDArray[Any], Doubles, float]  # a chunk's moves, and its two sums for the alphas


class GibbsSampler:
    """It sorts each document of the corpus's file by word, and keeps the tokens' topics in `topic_file`."""

    def __init__(self, corpus: Prepared, settings: LdaSettings, topic_file: IO[bytes]) -> None:
        self.settings, self.words = settings, corpus.ids
        self.topics = IdFile(topic_file, corpus.ids.length)
        round_length = corpus.ids.length // FEWEST_ROUNDS + 1
        length = min(max(round_length // ROUND_CHUNKS, SHORTEST_CHUNK), CHUNK_IDS, round_length)
        self.spans = DocumentChunks(corpus.ids, length).spans
        self.rounds = max(math.ceil(len(self.spans) / ROUND_CHUNKS), min(FEWEST_ROUNDS, len(self.spans)))
        self.alphas = np.full(settings.topics, settings.document_prior or FIRST_ALPHA)
        self.beta = settings.word_prior or FIRST_BETA
        self.word_counts = padded(np.zeros((len(corpus.vocabulary), settings.topics), np.int32))
        self.totals = np.zeros(settings.topics, np.int64)
        self._random = np.random.default_rng(settings.seed)

    def run(self, progress: Progress) -> tuple[TopicMixer, Doubles]:
        """The topics, largest first, and each word's mean count in each."""
        self._start()
        settings = self.settings
        averaged = range(settings.epochs, int(settings.epochs * (1 - AVERAGED_SHARE)), -AVERAGED_EVERY)
        sums = np.zeros((len(self.word_counts), settings.topics))
        threads = thread_count(settings.threads)
        with thread_pool(threads) as pool:
            for sweep in range(1, settings.epochs + 1):
                self._sweep(sweep, pool.map if threads > 1 else map, progress)
                if sweep in averaged:
                    sums += self.word_counts[:, : settings.topics]
        sums /= len(averaged)
        order = np.argsort(-sums.sum(axis=0), kind="stable")
        counts = sums[:, order]
        probabilities = (counts + self.beta) / (counts.sum(axis=0) + self._all_betas)
        return TopicMixer(probabilities.astype(np.float32), self.alphas[order].astype(np.float32)), counts

    @property
    def _all_betas(self) -> float:
        return (len(self.word_counts) - 1) * self.beta

    def _start(self) -> None:
        """Gives each token a random topic."""

        def start_chunk(span: tuple[int, int]) -> tuple[Ids, Ids]:
            words = sorted_in_documents(self.words.read(*span))
            random = np.random.default_rng([self.settings.seed, *span])
            topics = random.integers(self.settings.topics, size=len(words), dtype=np.int32)
            self.words.write(span[0], words)
            self.topics.write(span[0], topics)
            return words, topics

        cells, width = self.word_counts.reshape(-1), self.word_counts.shape[1]
        for words, topics in ordered_map(start_chunk, self.spans):
            np.add.at(cells, words.astype(np.int64) * width + topics, np.int32(1))
        self.word_counts[0] = 0  # the line end
        self.totals[:] = self.word_counts.sum(axis=0)[: self.settings.topics]

    def _sweep(self, sweep: int, map_chunks: Callable[..., Iterator[Sampled]], progress: Progress) -> None:
        topic_sums, length_sum = np.zeros(self.settings.topics), 0.0
        alphas = padded(self.alphas.astype(np.float32))
        rounds = np.array_split(self._random.permutation(len(self.spans)), self.rounds)
        for number, chunks in enumerate(rounds, 1):
            inverse_totals = padded((1 / (self.totals + self._all_betas)).astype(np.float32))
            seeds = self._random.integers(1 << 63, size=len(chunks)).tolist()
            sample_chunk = partial(self._sample, inverse_totals, alphas)
            for moves, chunk_topic_sums, chunk_length_sum in list(map_chunks(sample_chunk, chunks, seeds)):
                apply_moves(moves, self.word_counts, self.totals)
                topic_sums += chunk_topic_sums[: self.settings.topics]
                length_sum += chunk_length_sum
            done = (sweep - 1) * self.rounds + number
            progress(Working("Sampling", done, self.settings.epochs * self.rounds))
        if self.settings.document_prior is None and sweep > BURN_IN:
            self.alphas = np.clip(self.alphas * topic_sums / length_sum, LEAST_PRIOR, GREATEST_PRIOR)
        if self.settings.word_prior is None and sweep > BURN_IN and sweep % BETA_EVERY == 0:
            self.beta = fitted_beta(self.word_counts[1:], self.beta)

    def _sample(
        self, inverse_totals: NDArray[np.float32], alphas: NDArray[np.float32], chunk: int, seed: int
    ) -> Sampled:
        start, stop = self.spans[chunk]
        words, topics = self.words.read(start, stop), self.topics.read(start, stop)
        result = sample(words, topics, self.word_counts, inverse_totals, alphas, self.beta, seed)
        self.topics.write(start, topics)
        return result


def fitted_beta(word_counts: NDArray[np.int32], beta: float) -> float:
    """Moves `beta` towards the value that makes the counts likeliest, by Minka's (2000) fixed point."""
    counts, cells = np.unique(word_counts[word_counts > 0], return_counts=True)
    words, totals = len(word_counts), word_counts.sum(axis=0)
    for _ in range(BETA_STEPS):
        by_word = np.sum(cells * (_digamma(counts + beta) - _digamma(beta)))
        by_topic = np.sum(_digamma(totals + words * beta) - _digamma(words * beta))
        beta = min(max(beta * float(by_word / by_topic) / words, LEAST_PRIOR), GREATEST_PRIOR)
    return beta


def _digamma(values: NDArray[np.floating] | float) -> Doubles:
    """The slope of lgamma, to about eight digits. SciPy has it, but is no part of the base install."""
    log_gamma, step = np.vectorize(math.lgamma), 1e-4 * values
    slopes: Doubles = (log_gamma(values + step) - log_gamma(values - step)) / (2 * step)
    return slopes

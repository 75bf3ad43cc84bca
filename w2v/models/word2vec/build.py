"""Puts together the schedule and the workers that train a model on a corpus."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from w2v.arrays import Doubles
from w2v.corpus.prepare import Prepared
from w2v.engine.executors import Deterministic, MakeWorker, Replicate
from w2v.engine.merging import SharedMatrix
from w2v.engine.schedule import Schedule
from w2v.engine.worker import Worker
from w2v.models.loss_tables import alias_table, huffman_paths
from w2v.models.losses import HierarchicalSoftmax, Hinge, Loss, NegativeSampling, NoiseContrastive
from w2v.models.nce import nce_offsets
from w2v.models.step import Step
from w2v.models.word2vec.inputs import Inputs
from w2v.models.word2vec.model import Model
from w2v.models.word2vec.pooling import PooledInputs
from w2v.models.word2vec.rates import InputRates, SubwordShares, safe_alpha
from w2v.models.word2vec.sampling import Sampling
from w2v.models.word2vec.settings import Settings
from w2v.models.word2vec.windows import Windows
from w2v.models.word2vec.worker import Cbow, SkipGram

# Each makes one part of a worker, given how to replicate a matrix and the most words that a chunk holds.
MakeInputs = Callable[[Replicate, int], Inputs]
MakeLoss = Callable[[Replicate, int], Loss]


def build(model: Model, corpus: Prepared) -> tuple[Schedule, MakeWorker]:
    settings, sampling = model.settings, Sampling.of(corpus, model.settings)
    alpha = safe_alpha(settings, sampling)
    longest = Deterministic.longest_round(settings.threads) if settings.deterministic else corpus.ids.length
    schedule = Schedule(corpus.ids.length, settings.epochs, alpha, settings.seed, longest_chunk=longest)
    visits = sampling.survivors / schedule.chunk_count  # each word's tokens in a chunk
    examples = _examples_per_step(settings)
    make_inputs = _inputs(model, sampling, visits, examples, schedule.alpha)
    make_losses = [
        build_loss(model, sampling, visits) for name, build_loss in LOSSES if getattr(settings, name)
    ]
    architecture = SkipGram if settings.skipgram else Cbow

    def make_worker(replicate: Replicate) -> Worker:
        windows = Windows(corpus.ids, sampling, schedule.chunk_length, strands(settings))
        losses = [make_loss(replicate, windows.most_words) for make_loss in make_losses]
        inputs = make_inputs(replicate, windows.most_words)
        return architecture(
            windows, inputs, Step(losses, settings.size, examples, averages=not settings.skipgram)
        )

    return schedule, make_worker


def loss_limit(model: Model) -> float:
    """A mean loss that only runaway values reach."""
    settings = model.settings
    path_length = math.log2(len(model.vocabulary)) + 1 if settings.hs else 0  # at most, in the mean
    sampled = 1 + settings.negative if settings.negative else 0
    chance_level = math.log(2) * (sampled + path_length)
    # A model that is already trained can be twice as wrong as chance about new text, but not a hundred times.
    return chance_level * (100 if settings.continue_from or settings.init_vectors else 2)


def _examples_per_step(settings: Settings) -> int:
    """Enough to hide the latency of the sigmoid. With more, their rows outgrow the first-level cache."""
    return 2 if settings.skipgram else 4


def _inputs(model: Model, sampling: Sampling, visits: Doubles, examples: int, alpha: float) -> MakeInputs:
    settings, layout = model.settings, model.layout
    rates = InputRates.of(settings, sampling, examples, model.is_given)
    own = SharedMatrix(model.inputs, visits, sampling.contexts)
    if not len(layout.buckets):
        return lambda replicate, most_words: Inputs(replicate(own), rates, most_words)
    ngrams = SharedMatrix(model.ngrams, layout.totals(visits), sampling.contexts)
    shares = SubwordShares.of(layout, settings.word_share, alpha * sampling.contexts * visits)
    return lambda replicate, most_words: PooledInputs(
        replicate(own), rates, most_words, replicate(ngrams), layout, shares, settings.size
    )


def _hierarchical_softmax(model: Model, sampling: Sampling, visits: Doubles) -> MakeLoss:
    starts, steps = huffman_paths(model.vocabulary.counts)
    node_visits = np.bincount(steps >> 1, np.repeat(visits, np.diff(starts)), len(model.vocabulary))
    nodes = SharedMatrix(model.nodes, node_visits.astype(np.float64), _predictions(model.settings, sampling))
    return lambda replicate, most_words: HierarchicalSoftmax(replicate(nodes), starts, steps, most_words)


def _negative_sampling(model: Model, sampling: Sampling, visits: Doubles) -> MakeLoss:
    negatives, table = model.settings.negative, alias_table(sampling.noise)

    reuse = strands(model.settings)  # a set of negatives serves one window of each strand
    draws = sampling.noise * (visits.sum() * negatives / reuse)
    # A negative that has been fetched once is then updated by every prediction of those windows.
    outputs = SharedMatrix(model.outputs, visits + draws, _predictions(model.settings, sampling) * reuse)
    # One set for a whole step would be faster, but CBOW then diverges where most words are rare.
    sets = 1 if model.settings.skipgram else _examples_per_step(model.settings)
    loss: Callable[..., Loss] = NegativeSampling
    if model.settings.loss == "nce":
        frequencies = sampling.survivors / sampling.survivors.sum()
        loss = partial(NoiseContrastive, offsets=nce_offsets(frequencies, sampling.noise, negatives))
    elif model.settings.loss == "hinge":
        loss = partial(Hinge, weight=1 / negatives)  # the mean, as in a language model
    return lambda replicate, most_words: loss(replicate(outputs), table, negatives, reuse, sets, most_words)


def strands(settings: Settings) -> int:
    """How many windows, far apart in a chunk, share their negatives. CBOW does less work for each row that it
    fetches, so it gains more from sharing."""
    return 4 if settings.skipgram else 8


def _predictions(settings: Settings, sampling: Sampling) -> float:
    """The predictions that a window is expected to make."""
    return sampling.contexts if settings.skipgram else 1


# Each under the setting that turns it on.
LOSSES = (("hs", _hierarchical_softmax), ("negative", _negative_sampling))

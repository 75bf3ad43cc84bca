"""Puts together the schedule and the workers that train a model on a corpus."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.prepare import Prepared
from w2v.engine.executors import Deterministic, Hogwild
from w2v.engine.merging import CURVATURE, Sharing, longest_chunk
from w2v.engine.replica import Replica
from w2v.engine.schedule import Schedule
from w2v.errors import InputError
from w2v.limits import MAX_WINDOW
from w2v.models.word2vec.losses import HierarchicalSoftmax, Loss, NegativeSampling
from w2v.models.word2vec.model import Model
from w2v.models.word2vec.pooling import Pooling
from w2v.models.word2vec.settings import Settings
from w2v.models.word2vec.tables import alias_table, huffman_paths
from w2v.models.word2vec.windows import Windows
from w2v.models.word2vec.worker import Cbow, SkipGram, Worker

CBOW_INPUTS = 4  # windows in one step
SKIPGRAM_INPUTS = 16  # context words in one step
SAFE_REPEATS = 4
LONGEST_MARGIN = 100_000  # ids

Shares = NDArray[np.float64]


def assemble(model: Model, corpus: Prepared) -> tuple[Schedule, Hogwild]:
    settings = model.settings
    counts = corpus.counts if settings.read_vocab is None else np.append(0, model.vocabulary.counts[1:])
    chances, noise = keep_chances(counts, settings.sample), noise_shares(counts, settings.ns_exponent)
    centres = corpus.counts * chances / corpus.ids.length  # of each word, for one id
    radius, contexts = _reach(corpus, settings)
    alpha = settings.first_alpha * min(1, SAFE_REPEATS / _repeats(centres, noise, contexts, settings))

    heat = max(alpha / settings.usual_alpha * contexts / (Settings.window + 1), 1)
    chunk_limit = longest_chunk(settings.threads, heat) if settings.deterministic else None
    schedule = Schedule(corpus.ids.length, settings.epochs, alpha, settings.seed, chunk_limit)
    length = schedule.chunk_length
    sharing = Sharing(
        settings.threads, schedule.chunk_count * settings.epochs, alpha, settings.deterministic, heat
    )
    # Enough ids that a whole window of them all but surely survives subsampling.
    margin = min(math.ceil((2 * radius + 8) / centres.sum()), LONGEST_MARGIN)
    margin = radius if settings.window_shape == "line" else margin
    centres *= length

    plan = sharing.plan(centres, contexts)
    pairs = contexts if settings.skipgram else 1
    losses = []
    if settings.hs:
        losses.append(_hierarchical_softmax(model, centres, pairs, sharing))
    if settings.negative:
        losses.append(_negative_sampling(model, noise, centres, pairs, sharing, length))
    keep = (chances * (2**32 - 1)).astype(np.uint32)
    shape = (
        radius,
        settings.window_shape == "shrink",
        settings.direction != "right",
        settings.direction != "left",
    )
    architecture, most_inputs = (SkipGram, SKIPGRAM_INPUTS) if settings.skipgram else (Cbow, CBOW_INPUTS)
    make_pooling = _pooling(model, centres, contexts, sharing) if settings.subwords else lambda *_: None

    def make_worker() -> Worker:
        windows = Windows(corpus.ids, keep, length, margin, _strands(settings), *shape)
        inputs, my_losses = Replica(model.inputs, plan), [make_loss() for make_loss in losses]
        pooling = make_pooling(inputs, windows)
        return architecture(windows, inputs, my_losses, settings.size, most_inputs, model.frozen, pooling)

    workers = [make_worker() for _ in range(sharing.workers)]
    return schedule, Deterministic(workers, sharing.share) if sharing.isolated else Hogwild(workers)


def keep_chances(counts: NDArray[np.int64], sample: float) -> Shares:
    """The chance that a token survives subsampling: sqrt(q) + q, where q = sample / the word's share."""
    if not sample:
        return np.ones(len(counts))
    # However short the text, a word that occurs once is not frequent.
    q = max(sample * counts.sum(dtype=np.float64), 1) / np.maximum(counts, 1)
    chances: Shares = np.minimum(np.sqrt(q) + q, 1)
    return chances


def noise_shares(counts: NDArray[np.int64], exponent: float) -> Shares:
    """The chance that a word is drawn as a negative. One that does not occur is never drawn."""
    weights: Shares = np.maximum(counts, 1.0) ** exponent * (counts > 0)
    weights /= weights.sum()
    return weights


def _strands(settings: Settings) -> int:
    """How many windows, far apart in a chunk, share their negatives. CBOW does less work for each row that it
    fetches, so it gains more from sharing."""
    return 4 if settings.skipgram else 2 * CBOW_INPUTS


def _reach(corpus: Prepared, settings: Settings) -> tuple[int, float]:
    """The greatest radius of a window, and about how many words a window holds."""
    sides = 2 if settings.direction == "both" else 1
    if settings.window_shape != "line":
        radius = settings.window
        return radius, sides * (radius if settings.window_shape == "fixed" else (radius + 1) / 2)
    longest, squares = 0, 0.0
    for lengths in corpus.ids.line_lengths():
        longest, squares = max(longest, int(lengths.max(initial=0))), squares + np.sum(lengths**2.0)
    if longest > MAX_WINDOW:
        raise InputError(
            f"a line has {longest:,} words; with --window-shape line, the limit is {MAX_WINDOW:,}"
        )
    return longest, sides * squares / corpus.summary.kept_tokens / 2


def _repeats(centres: Shares, noise: Shares, contexts: float, settings: Settings) -> float:
    """How often one step is expected to hold the same pair of rows: about 1, unless there are very few
    words. The changes add up, as if the learning rate were that much higher."""
    contexts = min(contexts, SKIPGRAM_INPUTS) if settings.skipgram else contexts
    inputs = 1 + contexts * np.sum(centres**2) / centres.sum() ** 2
    return float(inputs * (1 + settings.negative * np.sum(noise**2)))


def _pooling(
    model: Model, visits: Shares, contexts: float, sharing: Sharing
) -> Callable[[Replica, Windows], Pooling]:
    layout, settings = model.layout, model.settings
    ngram_visits = layout.totals(visits)
    plan = sharing.plan(ngram_visits, contexts)
    share = settings.word_share
    own_rates = (1 + share * layout.per_word()).astype(np.float32)
    # The words of a chunk that share an n-gram each correct some of the same error in it, unaware of each
    # other. Damped so, they can together correct it at most twice over, which is the edge of stability.
    corrected = layout.totals(-np.expm1(-CURVATURE * sharing.alpha * contexts * visits))
    ngram_rates = ((1 - share) / (1 + corrected / 2)).astype(np.float32)
    return lambda inputs, windows: Pooling(
        inputs, Replica(model.ngrams, plan), layout, own_rates, ngram_rates, settings.size, windows
    )


def _hierarchical_softmax(
    model: Model, centres: Shares, pairs: float, sharing: Sharing
) -> Callable[[], Loss]:
    starts, steps = huffman_paths(model.vocabulary.counts)
    plan = sharing.plan(
        np.bincount(steps >> 1, np.repeat(centres, np.diff(starts))).astype(np.float64), pairs
    )
    return lambda: HierarchicalSoftmax(Replica(model.nodes, plan), starts, steps)


def _negative_sampling(
    model: Model, noise: Shares, centres: Shares, pairs: float, sharing: Sharing, chunk_length: int
) -> Callable[[], Loss]:
    negatives, table = model.settings.negative, alias_table(noise)
    strands = _strands(model.settings)
    plan = sharing.plan(centres + noise * (centres.sum() * negatives / strands), pairs * strands)
    reuse = strands if model.settings.skipgram else strands // CBOW_INPUTS
    return lambda: NegativeSampling(Replica(model.outputs, plan), table, negatives, reuse, chunk_length)

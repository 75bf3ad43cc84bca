import math
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import w2v
from helpers import MODES, eager, prepared, purity, started, topic_lines
from w2v import kernel
from w2v.engine.executors import Deterministic, Hogwild, InTurn
from w2v.engine.loop import run_epochs
from w2v.engine.schedule import Schedule
from w2v.events import EpochEnded, ignore

every_mode = pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
LINES = topic_lines()


@every_mode
@pytest.mark.parametrize("name", kernel.USABLE)
def test_it_learns(mode, name, monkeypatch):
    monkeypatch.setenv("W2V_KERNEL", name)
    assert purity(w2v.train(LINES, size=21, sample=0, **mode)) == 1


def test_purity_is_low_without_learning():
    assert purity(w2v.train(LINES, size=21, alpha=1e-9, epochs=1)) < 0.5


@every_mode
def test_the_update_is_the_numerical_gradient_of_the_loss(mode):
    # Lines of three words in a huge window: every context has two words.
    settings = w2v.Settings(size=7, window=10_000, sample=0, threads=1, **mode)
    corpus = prepared(topic_lines(topics=2, words=4, lines=10, length=3))
    model, executor = started(corpus, settings)
    [worker] = executor.workers
    matrices = [matrix for matrix in model.matrices().values() if len(matrix)]
    start = [np.random.default_rng(at).normal(0, 0.5, matrix.shape) for at, matrix in enumerate(matrices)]

    def loss(alpha=0.0, nudged=None, cell=None, by=0.0):
        for matrix, values in zip(matrices, start, strict=True):
            matrix[:] = values
        if nudged is not None:
            nudged[cell] += by
        before = worker.loss
        worker.run(np.int64([0]), np.float32([alpha]), 1)
        return worker.loss - before

    loss(alpha=1e-4)
    slopes = [(values - matrix) / 1e-4 for matrix, values in zip(matrices, start, strict=True)]
    if not settings.skipgram:
        slopes[0] /= 2  # each context word gets the mean's whole change
    for matrix, slope in zip(matrices, slopes, strict=True):
        numerical = [
            (loss(0, matrix, c, 0.01) - loss(0, matrix, c, -0.01)) / 0.02 for c in np.ndindex(matrix.shape)
        ]
        assert np.abs(numerical).max() > 1
        np.testing.assert_allclose(slope.ravel(), numerical, atol=0.04, rtol=0.01)


@pytest.mark.parametrize("skipgram", [False, True])
def test_the_loss_is_a_mean_per_prediction(skipgram):
    # Untrained, each of the 5 choices on the way to one of 32 equally frequent words is a coin toss.
    events = []
    lines = [[str(word) for word in range(32)]] * 50
    w2v.train(lines, hs=True, negative=0, skipgram=skipgram, alpha=1e-9, epochs=5, progress=events.append)
    losses = [event.loss for event in events if isinstance(event, EpochEnded)]
    assert losses == pytest.approx([5 * math.log(2)] * 5, rel=1e-4)


@every_mode
def test_one_thread_and_one_seed_repeat(mode):
    first, again, other = (
        w2v.train(LINES, threads=1, seed=seed, **mode).matrix.tobytes() for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("threads", [1, 3, 16])
@pytest.mark.parametrize("kind", [Hogwild, Deterministic])
def test_every_token_is_visited_once_per_epoch(threads, kind):
    corpus = prepared([["a"] * 30_001 + ["long" * 10] * 30_002])
    _, executor = started(corpus, w2v.Settings(threads=threads, sample=0, epochs=3), eager(kind))
    restless = SimpleNamespace(signals=nullcontext(), is_due=lambda: True, save=lambda position: None)
    run_epochs(executor, ignore, saver=restless)
    workers = executor.workers
    assert len(workers) == threads
    assert (
        sum(worker.tokens for worker in workers)
        == sum(worker.predictions for worker in workers)
        == 3 * 60_003
    )


def test_the_rate_falls_and_each_epoch_has_its_own_order():
    first, second = map(Schedule(10**6, 2, 0.05, 1).epoch, (1, 2))
    np.testing.assert_allclose(
        [*first.alphas, *second.alphas], np.linspace(0.05, 0, 1000, endpoint=False), rtol=1e-6
    )
    assert sorted(first.chunks) == sorted(second.chunks) == list(range(500))
    assert list(first.chunks) != list(second.chunks)


@every_mode
@pytest.mark.parametrize("words", [1, 2, 10])
@pytest.mark.parametrize("wide", [False, True])
def test_tiny_vocabularies(mode, words, wide):
    options = mode | {"window": 20, "negative": mode.get("negative", 25)} if wide else mode
    vectors = w2v.train(
        topic_lines(2, words, 500, 60), sample=0, size=20, threads=2, executor=InTurn, **options
    )
    assert np.abs(vectors.matrix).max() < 10
    assert words == 1 or purity(vectors) == 1


@every_mode
@pytest.mark.parametrize("alpha", [5, 1000])
def test_divergence_writes_nothing(mode, alpha):
    with pytest.raises(w2v.DivergedError, match="lower alpha"):
        w2v.train(LINES, "out", save_vocab="vocab", alpha=alpha, sample=0, **mode)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([["a", "b", "a"]], {}, "3 tokens of 2 distinct words"),
        ([["a", str(rare)] for rare in range(9)], {}, "no line has two kept words .18 tokens"),
        ([["a", "a"]] * 5, {"hs": True, "negative": 0}, "nothing to learn from"),
    ],
)
def test_nothing_to_learn_from(lines, options, message):
    with pytest.raises(w2v.InputError, match=message):
        w2v.train(lines, **options)


def test_a_model_beyond_the_memory_is_refused(monkeypatch):
    monkeypatch.setattr("w2v.engine.matrices.usable_memory", lambda: 100)
    with pytest.raises(w2v.InputError, match="the model needs"):
        w2v.train(LINES)


def test_an_error_of_the_callers_iterable_is_left_as_it_is():
    def sentences():
        yield ["a", "b"]
        yield Path("missing").read_text().split()

    with pytest.raises(FileNotFoundError):
        w2v.train(sentences())


@pytest.mark.parametrize("seed", range(10))
def test_one_short_line_trains(seed):
    line = [["the", "quick", "brown", "fox"]]
    trained, untrained = (
        w2v.train(line, min_count=1, threads=4, seed=seed, alpha=a).matrix for a in (0.05, 1e-9)
    )
    assert (trained != untrained)[1:].any(axis=1).all()


def test_a_given_vocabulary_without_use_or_counts():
    Path("absent").write_text("zz 10\nyy 9\n")
    with pytest.raises(w2v.InputError, match="no line has two kept words"):
        w2v.train(LINES, read_vocab="absent")
    Path("zeros").write_text("".join(f"{word} 0\n" for word in sorted(set(np.ravel(LINES)))))
    assert purity(w2v.train(LINES, read_vocab="zeros", keep_words=set(np.ravel(LINES)), size=16)) == 1

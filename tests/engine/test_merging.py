"""What happens on many cores, shown by workers that take one chunk each in turn."""

import lzma
from itertools import islice

import numpy as np
import pytest

import w2v
from helpers import MODES, SAMPLE, eager, purity, topic_lines
from w2v.engine.executors import InTurn


def final_loss(corpus, executor, **options):
    events = []
    return w2v.train(corpus, size=16, epochs=5, executor=executor, progress=events.append, **options), events[
        -1
    ].loss


@pytest.fixture(scope="module")
def zipf_topics():
    """Topic words among very frequent ones that say nothing, as in prose."""
    lines, random = np.array(topic_lines(30, 10, 40_000)), np.random.default_rng(1)
    filler = np.minimum(random.zipf(1.5, lines.shape), 50).astype(str)
    return np.where(random.random(lines.shape) < 0.5, filler, lines).tolist()


@pytest.mark.parametrize("mode", [mode for mode in MODES if "both" not in mode])
@pytest.mark.parametrize("sample", [0, 1e-3])
def test_many_workers_learn_as_one_does(zipf_topics, mode, sample):
    _, alone = final_loss(zipf_topics, eager(InTurn), threads=1, sample=sample, **MODES[mode])
    for workers in (8, 64):
        vectors, loss = final_loss(zipf_topics, eager(InTurn), threads=workers, sample=sample, **MODES[mode])
        assert loss != alone
        assert loss < alone * 1.1
        assert purity(vectors) == 1


def test_the_simulation_exposes_undamped_merging(zipf_topics, monkeypatch):
    monkeypatch.setattr("w2v.engine.merging.CURVATURE", 0)
    monkeypatch.setattr("w2v.engine.merging.TAKE", 1)
    with pytest.raises(w2v.DivergedError):
        final_loss(zipf_topics, eager(InTurn), threads=32, sample=0, skipgram=True)


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_a_small_corpus_loses_nothing_to_many_workers(mode):
    with lzma.open(SAMPLE, "rt") as sample:
        lines = [line.split() for line in islice(sample, 6500)]  # about 100,000 tokens
    _, alone = final_loss(lines, InTurn, threads=1, **mode)
    for workers in (8, 64):
        assert final_loss(lines, InTurn, threads=workers, **mode)[1] < alone * 1.01

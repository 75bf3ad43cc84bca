"""What sets noise-contrastive estimation and the hinge apart from negative sampling."""

import numpy as np
import pytest

import w2v
from helpers import prepared, started
from w2v import kernel

SHARES = {"a": 0.6, "b": 0.3, "c": 0.1}
LINES = np.random.default_rng(0).choice(list(SHARES), (4000, 2), p=list(SHARES.values())).tolist()


def mean_loss(scores, **options):
    """Over the whole text, where a, b and c have these scores in every context."""
    settings = w2v.Settings(size=3, sample=0, threads=1, ns_exponent=0, **options)
    corpus = prepared(LINES)
    model, executor = started(corpus, settings)
    model.inputs[:, :3], model.outputs[1:, 0] = [1, 0, 0], scores
    [worker], chunks = executor.workers, np.arange(executor.schedule.chunk_count)
    worker.run(chunks, np.zeros(len(chunks), np.float32), 1)
    return worker.loss / worker.predictions


@pytest.mark.parametrize("name", kernel.USABLE)
@pytest.mark.parametrize("skipgram", [False, True])
@pytest.mark.parametrize("negatives", [1, 5, 6, 53])
def test_each_loss_is_its_formula(name, skipgram, negatives, monkeypatch):
    monkeypatch.setenv("W2V_KERNEL", name)
    scores, shares = np.array([0.5, -1, 2]), np.array(list(SHARES.values()))
    options = {"skipgram": skipgram, "negative": negatives}

    log_odds = np.log(shares * np.exp(scores) / (negatives / 3))
    nce = shares @ np.logaddexp(0, -log_odds) + negatives * np.logaddexp(0, log_odds).mean()
    assert mean_loss(scores, loss="nce", **options) == pytest.approx(nce, rel=0.04)

    hinge = shares @ np.maximum(1 - scores[:, None] + scores, 0).mean(axis=1)
    assert mean_loss(scores, loss="hinge", **options) == pytest.approx(hinge, rel=0.04)


@pytest.mark.parametrize("options", [{"hs": True}, {"negative": 0}])
def test_they_need_negative_samples_and_no_tree(options):
    with pytest.raises(w2v.SettingError, match="loss='nce' needs negative samples"):
        w2v.train(LINES, loss="nce", **options)

import pytest

import w2v
from helpers import MODES, SAMPLE, eager, purity, topic_lines
from w2v.engine.executors import Deterministic

LINES = topic_lines(topics=30, lines=6000)


@pytest.mark.parametrize("mode", ["cbow-ns", "skipgram-both"])
@pytest.mark.parametrize("threads", [2, 7])
def test_the_bytes_do_not_depend_on_the_cores(mode, threads, monkeypatch):
    mode = MODES[mode]
    results = set()
    for cores in (1, 2, threads):
        monkeypatch.setattr("w2v.engine.executors.thread_count", lambda _, cores=cores: cores)
        vectors = w2v.train(
            LINES, size=20, epochs=3, sample=0, threads=threads, executor=eager(Deterministic), **mode
        )
        results.add(vectors.matrix.tobytes())
    assert len(results) == 1
    assert purity(vectors) == 1
    assert w2v.train(LINES, size=20, epochs=3, sample=0, threads=1, **mode).matrix.tobytes() not in results


@pytest.mark.parametrize("skipgram", [False, True])
def test_many_workers_reach_the_loss_of_one_on_real_text(skipgram):
    def loss(threads):
        events = []
        options = {"size": 16, "epochs": 2, "sample": 0, "skipgram": skipgram, "progress": events.append}
        w2v.train(SAMPLE, threads=threads, deterministic=True, **options)
        return events[-1].loss

    assert loss(64) == pytest.approx(loss(1), rel=0.03)

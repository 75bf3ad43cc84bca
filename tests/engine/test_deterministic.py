import subprocess
import sys

import pytest

import w2v
from helpers import MODES, SAMPLE, purity, topic_lines

LINES = topic_lines(topics=30, lines=6000)


@pytest.fixture(scope="module")
def busy_cpu():
    with subprocess.Popen(
        [sys.executable, "-c", "import time\nwhile time.process_time() < 60: pass"]
    ) as process:
        yield
        process.kill()


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
@pytest.mark.parametrize("threads", [2, 7])
def test_the_bytes_do_not_depend_on_the_cores_or_their_load(mode, threads, busy_cpu, monkeypatch):
    monkeypatch.setattr("w2v.engine.merging.FEWEST_CHUNKS", 20)
    results = set()
    for cores in (1, 2, threads):
        monkeypatch.setattr("w2v.engine.executors.usable_cores", lambda cores=cores: cores)
        vectors = w2v.train(LINES, size=20, epochs=3, sample=0, threads=threads, deterministic=True, **mode)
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

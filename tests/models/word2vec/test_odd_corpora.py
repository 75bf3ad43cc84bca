"""Corpora of odd shapes give good vectors under default settings."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import w2v
from helpers import MODES, as_text, purity, shell, topic_lines, write
from w2v.engine.executors import InTurn
from w2v.events import EpochEnded, Training

RECIPES = MODES | {"fast": {"preset": "fast"}, "best": {"preset": "best", "buckets": 5000}}


def a_run(random, lines, length):
    cycle = [f"spam{number}" for number in range(random.integers(1, 4))]
    return [*lines, cycle * (length // len(cycle))]


def a_dominant_item(random, lines, length):
    share = random.uniform(0.3, 0.6)
    return [[word if random.random() > share else "home" for word in line] for line in lines]


def a_duplicated_line(random, lines, length):
    return lines + [["buy", "now", "at", "half", "price"]] * (length // 5)


def a_run_of_a_real_word(random, lines, length):
    """That word has a second use now, so it loses its group's name, and only the others are judged."""
    renamed = [["twofold" if word == lines[0][0] else word for word in line] for line in lines]
    return [*renamed, ["twofold"] * (length // 10)]


@pytest.mark.parametrize("recipe", RECIPES)
@settings(max_examples=8)
@given(
    oddity=st.sampled_from([a_run, a_dominant_item, a_duplicated_line, a_run_of_a_real_word]),
    length=st.sampled_from([300, 3000, 30_000]),
    shape=st.sampled_from([(2, 4), (5, 10), (12, 8)]),
    subsamples=st.booleans(),
    workers=st.sampled_from([1, 16]),
    seed=st.integers(0, 1000),
)
def test_planted_groups_are_found(recipe, oddity, length, shape, subsamples, workers, seed):
    lines = oddity(np.random.default_rng(seed), topic_lines(*shape, lines=3000), length)
    options = {"size": 16, "threads": workers, "epochs": 20, "executor": InTurn, "seed": seed} | (
        {} if subsamples else {"sample": 0}
    )
    assert purity(w2v.train(lines, **RECIPES[recipe] | options)) >= 0.95


def test_runs_blow_up_without_the_damping(monkeypatch):
    lines = [*topic_lines(50, 20, 10_000), ["haha"] * 8000]
    assert purity(w2v.train(lines, preset="fast", window=20, sample=0, size=32, threads=1)) == 1
    monkeypatch.setattr("w2v.models.word2vec.rates.SAFE_INPUT_REPEATS", 1e9)
    with pytest.raises(w2v.DivergedError):
        w2v.train(lines, preset="fast", window=20, sample=0, size=32, threads=1)


def test_a_rate_that_is_too_high_stops_the_run_at_once():
    events = []
    with pytest.raises(w2v.DivergedError, match="in epoch 1"):
        w2v.train(topic_lines(lines=10_000), alpha=3, epochs=50, sample=0, progress=events.append)
    assert not any(isinstance(event, EpochEnded) for event in events)


@pytest.mark.parametrize("skipgram", [False, True])
def test_a_small_corpus_gets_enough_epochs(skipgram):
    lines, random = topic_lines(topics=20, words=100, lines=4000, length=5), np.random.default_rng(1)
    lines = [
        [word if random.random() > 0.1 else lines[-at][0] for word in line] for at, line in enumerate(lines)
    ]
    assert purity(w2v.train(lines, skipgram=skipgram, size=32)) > 0.9
    assert purity(w2v.train(lines, skipgram=skipgram, size=32, epochs=5)) < 0.5


def test_the_summary_tells_of_more_epochs_and_the_c_name_keeps_five():
    write("text", as_text(topic_lines(lines=100)))
    assert " epochs, because" in shell("w2v train text -o v -size 4 -debug 1").stderr
    shell("word2vec -train text -output v -size 4 --log log; [ $(wc -l < log) = 5 ]")


def test_a_corpus_with_enough_text_keeps_five_epochs():
    events = []
    w2v.train(topic_lines(lines=10_000), size=4, progress=events.append)
    assert isinstance(events[-1], Training) and events[-1].epoch == 5


def test_a_wide_window_full_of_one_word_does_not_blow_up_the_outputs():
    random = np.random.default_rng(0)
    runs = (np.repeat(random.zipf(1.3, 10) % 2000, random.geometric(0.1, 10)) for _ in range(150))
    options = {"skipgram": True, "window": 20, "alpha": 0.05, "ns_exponent": 0, "size": 32, "epochs": 30}
    vectors = w2v.train([list(map(str, line)) for line in runs], threads=1, **options)
    assert np.abs(vectors.matrix).max() < 10


def test_cbow_is_stable_where_most_negatives_are_rare_words():
    """The frequent words' rows then grow long, and a negative that a whole step shared would overshoot."""
    random, count = np.random.default_rng(0), 100_000
    ids = random.permutation(np.append(np.arange(count), count ** random.random(4 * count) - 1)).astype(int)
    options = {"window": 20, "alpha": 0.085, "negative": 15, "min_count": 1, "size": 32, "epochs": 2}
    vectors = w2v.train(ids.astype(str).reshape(-1, 20).tolist(), threads=1, **options)
    assert np.abs(vectors.matrix).max() < 20

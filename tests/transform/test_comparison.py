import json
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import ortho_group

import w2v
from helpers import shell, topic_lines, unit

COUNT, SIZE = 3000, 30
WORDS = [f"w{row}" for row in range(COUNT)]
TRUTH = unit(np.random.default_rng(0).normal(size=(COUNT, SIZE)))
PLANTED = list(range(50, 1050, 100))
one_run = pytest.mark.filterwarnings("ignore:with one file on a side")


def runs_of(truth, seed, count=5):
    """Each is turned at random. Rare words are noisier, and so is every seventh. The runs share the
    accidents of their corpus."""
    random = np.random.default_rng(seed)
    noise = np.linspace(0.1, 0.6, COUNT)[:, None] * np.where(np.arange(COUNT) % 7, 1, 2)[:, None] / SIZE**0.5
    corpus = truth + noise * random.normal(size=truth.shape)
    return [
        w2v.Vectors(
            WORDS, (corpus + noise * random.normal(size=truth.shape)) @ ortho_group.rvs(SIZE, 1, random)
        )
        for _ in range(count)
    ]


def moved():
    truth = TRUTH.copy()
    truth[PLANTED] = unit(truth[PLANTED] + 1.5 * truth[-len(PLANTED) :])
    return truth


OLD, NEW, SAME = runs_of(TRUTH, 1), runs_of(moved(), 2), runs_of(TRUTH, 3)


def test_planted_words_come_first_though_noisy_words_moved_farther():
    comparison = w2v.compare(OLD, NEW)
    top = comparison.top(len(PLANTED))
    assert {change.word for change in top} == {WORDS[row] for row in PLANTED}
    assert all(
        change.changed and 0 < change.interval.low < change.score < change.interval.high for change in top
    )
    everything = comparison.changes(WORDS, neighbours=0)
    assert sum(change.distance > top[0].distance for change in everything) > 100
    assert {change.word for change in everything if change.changed} == set(comparison.changed)


@pytest.mark.parametrize("runs", [2, 5])
def test_without_change_under_one_percent_is_called_changed(runs):
    assert len(w2v.compare(OLD[:runs], SAME[:runs]).changed) < COUNT / 100


def test_the_order_of_the_sides_does_not_matter():
    there, back = (w2v.compare(*sides).changes(WORDS, neighbours=0) for sides in [(OLD, NEW), (NEW, OLD)])
    np.testing.assert_allclose(
        [each.interval for each in there], [each.interval for each in back], atol=0.001
    )


def test_one_run_a_side_gives_scipys_rotation_and_no_verdict():
    old, new = unit(OLD[0].matrix), unit(NEW[0].matrix)
    distances = 1 - np.sum(old @ orthogonal_procrustes(old, new)[0] * new, axis=1)
    with pytest.warns(w2v.W2VWarning, match="cannot be told from noise"):
        comparison = w2v.compare(OLD[0], NEW[0])
    changes = comparison.changes(WORDS, neighbours=3)
    np.testing.assert_allclose([change.distance for change in changes], distances, atol=1e-4)
    assert (comparison.changed, changes[0].changed, changes[0].interval) == (None, None, None)
    for found, side in ((changes[50].neighbours_a, old), (changes[50].neighbours_b, new)):
        assert [word for word, _ in found] == [WORDS[row] for row in np.argsort(-side @ side[50])[1:4]]


@one_run
def test_sides_may_differ_in_words_order_and_size():
    matrix = np.vstack([np.ones((2, SIZE + 5)), np.pad(TRUTH[::-1], [(0, 0), (0, 5)])])
    matrix[2] = 0
    turned = w2v.Vectors(["</s>", "novel", *WORDS[::-1]], matrix @ ortho_group.rvs(SIZE + 5, 1, 0))
    comparison = w2v.compare(w2v.Vectors(["</s>", *WORDS[1:]], TRUTH), turned)
    assert set(comparison.words) == set(WORDS[1:-1])
    assert comparison.top(1)[0].distance < 1e-5
    with pytest.raises(w2v.InputError, match=r"'novel' cannot be compared: it has no vector in a\[0\]"):
        comparison.changes("novel")
    with pytest.raises(w2v.UnknownWordError):
        comparison.changes("nowhere")


def test_what_cannot_be_compared():
    for sides in [([OLD[0], OLD[0]], NEW), (OLD, [NEW[0], OLD[3]])]:
        with pytest.raises(w2v.InputError, match="hold the same vectors"):
            w2v.compare(*sides)
    with pytest.raises(w2v.InputError, match="0 words in common"):
        w2v.compare(OLD, w2v.Vectors(["other"], TRUTH[:1]))
    with pytest.raises(w2v.InputError, match=r"no file matches old-\*"):
        w2v.compare("old-*", NEW)
    with pytest.warns(w2v.W2VWarning, match="only 40 words in common"):
        w2v.compare(OLD, [w2v.Vectors(WORDS[:40], run.matrix[:40]) for run in NEW])


def test_a_word_that_changes_its_topic_is_found_in_trained_vectors():
    lines = topic_lines(topics=8, lines=3000)
    old, new = (
        lines[::2],
        [[{"0_0": "gone", "1_0": "0_0"}.get(word, word) for word in line] for line in lines[1::2]],
    )
    sides = (
        [
            w2v.train(text, size=10, epochs=5, sample=0, threads=1, resample=True, seed=seed)
            for seed in (1, 2, 3)
        ]
        for text in (old, new)
    )
    [change] = w2v.compare(*sides).top(1)
    assert (change.word, change.changed) == ("0_0", True)
    assert (change.neighbours_a[0].word[0], change.neighbours_b[0].word[0]) == ("0", "1")


def test_the_command():
    for name, runs in (("old", OLD), ("new", NEW)):
        for number, run in enumerate(runs):
            run.save(f"{name}-{number}.bin")
    [change] = w2v.compare(OLD, NEW).top(1)
    result = shell("w2v compare 'old-*.bin' 'new-*.bin' --top 3")
    (word, *numbers, verdict, near_a, _), *others = [line.split("\t") for line in result.stdout.splitlines()]
    assert (word, verdict, len(others)) == (change.word, "changed", 2)
    assert list(map(float, numbers)) == pytest.approx([change.score, *change.interval], abs=1e-5)
    assert near_a.split() == [neighbour.word for neighbour in change.neighbours_a]
    assert "of 3,000 shared words" in result.stderr

    result = shell(
        "w2v compare old-0.bin new-0.bin w50 nowhere --json --plot w.svg --names then now", status=1
    )
    assert json.loads(result.stdout)["interval"] is None
    assert "cannot be told from noise" in result.stderr
    assert ">in then<" in Path("w.svg").read_text()
    if sys.platform != "win32":  # there the patterns arrive whole, and work
        assert "in quotes" in shell("w2v compare old-*.bin new-*.bin", status=2).stderr

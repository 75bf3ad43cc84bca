"""Clicks, baskets and walks."""

import numpy as np
import pytest

import w2v
from helpers import as_text, prepared, purity, shell, started, topic_lines, write
from w2v.engine.loop import run_epochs
from w2v.models.word2vec.sampling import noise_distribution


@pytest.mark.parametrize(("direction", "sides"), [("both", 2), ("left", 1), ("right", 1)])
def test_a_line_window_trains_every_pair_of_a_line(direction, sides):
    lengths = [1, 2, 7, 400, 30]
    corpus = prepared([list(map(str, range(length))) for length in lengths])
    settings = w2v.Settings(window_shape="line", direction=direction, skipgram=True, sample=0, epochs=1)
    _, executor = started(corpus, settings)
    run_epochs(executor, lambda event: None)
    assert executor.workers[0].predictions == sides * sum(length * (length - 1) // 2 for length in lengths)


def test_a_line_beyond_the_limit_is_refused():
    with pytest.raises(w2v.InputError, match="300,000 words"):
        w2v.train([["a", "b"] * 150_000], window_shape="line")


def test_left_means_that_earlier_words_predict_later_ones():
    lines = [[f"{step}a", f"{step}b"] for step in range(20)] * 100
    vectors = w2v.train(
        lines, direction="left", sample=0, size=10, save_context="context", keep_untrained=True
    )
    context = w2v.load("context")
    assert context.words[np.argmax(context.matrix @ vectors["3a"])] == "3b"


@pytest.mark.parametrize(
    ("exponent", "shares"), [(1, [0, 0.8, 0.2]), (0, [0, 0.5, 0.5]), (-0.5, [0, 1 / 3, 2 / 3])]
)
def test_the_exponent_of_the_negatives(exponent, shares):
    assert noise_distribution(np.array([0, 4, 1]), exponent) == pytest.approx(shares)
    assert purity(w2v.train(topic_lines(), ns_exponent=exponent, sample=0, size=20)) == 1


def test_kept_words_escape_min_count_and_come_first_under_a_limit():
    write("corpus", as_text([["007", "7", "7.0"]] * 9 + [["7", "rare", "other"]]))
    write("keep", "rare\r\nabsent\r\n")
    result = shell("w2v train corpus -save-vocab - --keep-words keep --max-vocab 3 --ns-exponent -0.5")
    assert result.stdout == "</s> 10\n7 10\n007 9\nrare 1\n"
    assert "'absent'" in result.stderr

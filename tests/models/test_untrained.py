"""Words that training never reaches."""

from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import as_text, shell, topic_lines, write

LINES = topic_lines(lines=300) + [["alone"], ["solo", "rare"], ["solo"]] * 4 + [["alone"]] * 900
GROUPED = sorted({word for line in topic_lines(lines=300) for word in line})


@pytest.mark.parametrize(
    ("learn", "options"),
    [
        (w2v.train, {"add_context": 0.5, "eos": False}),
        (w2v.train, {"subwords": True, "buckets": 100, "eos": False}),
        (w2v.glove, {}),
        (w2v.lsa, {}),
        (w2v.lsa, {"window": 2}),
    ],
)
def test_they_are_left_out_and_counted(learn, options):
    with pytest.warns(w2v.W2VWarning, match="2 of the 52 words never occur with a context, such as 'alone'"):
        vectors = learn(LINES, "v.txt", size=4, save_vocab="vocab", **options)
    assert sorted(vectors) == sorted(w2v.load("v.txt")) == GROUPED
    assert "alone" not in Path("vocab").read_text()


def test_the_limit_on_words_comes_first_and_every_output_agrees():
    with pytest.warns(w2v.W2VWarning, match="1 of the 40 words"):
        vectors = w2v.train(LINES, size=4, max_vocab=40, save_context="context", save_model="model")
    assert len(vectors) == 40  # with </s>
    assert vectors.words == w2v.load("context").words == w2v.load("model").words


@pytest.mark.parametrize(("direction", "missing"), [("left", "end"), ("right", "start")])
def test_a_word_that_is_never_on_the_chosen_side_is_one(direction, missing):
    with pytest.warns(w2v.W2VWarning, match=f"1 of the 3 words .* '{missing}'"):
        w2v.train([["start", "middle", "end"]] * 9, direction=direction, size=4)


def test_kept_words_are_zeros_and_may_come_from_an_iterator():
    vectors = w2v.train(LINES, size=4, keep_words=iter(["alone", "solo", "rare"]), add_context=0.5)
    assert not vectors["alone"].any() and vectors["solo"].any() and vectors["rare"].any()


def test_given_and_continued_words_keep_their_vectors():
    w2v.Vectors(["alone", "0_1"], [[1, 2], [3, 4]]).save("start.bin")
    with pytest.warns(w2v.W2VWarning, match="1 of the 52 words .* 'solo'"):
        first = w2v.train(LINES, init_vectors="start.bin", checkpoint="state")
    with pytest.warns(w2v.W2VWarning, match="1 of the 52 words .* 'solo'"):
        second = w2v.train([["0_1", "0_2"], ["0_3"]] * 9, continue_from="state")
    assert second["alone"].tolist() == [1, 2]
    np.testing.assert_array_equal(second["0_3"], first["0_3"])


def test_the_c_name_keeps_the_c_tools_vocabulary():
    write("text", as_text(LINES))
    assert shell("word2vec -train text -output v -size 4").stderr == ""
    assert w2v.load("v")["alone"].any()

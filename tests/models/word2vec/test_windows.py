from collections import Counter

import numpy as np
import pytest

from helpers import prepared
from w2v.models.word2vec.sampling import Sampling, keep_probabilities
from w2v.models.word2vec.windows import Windows


def windows(lines, radius, probabilities=1.0, chunk=50, shape=(True, True, True)):
    corpus = prepared(lines)
    keep = np.full(len(corpus.vocabulary), probabilities)
    source = Windows(corpus.ids, Sampling(keep, keep, keep, radius, *shape, radius, 4 * radius), chunk, 4)
    words = corpus.vocabulary.words
    drawn = [window for at in range(-(-corpus.ids.length // chunk)) for window in source.draw(at, at)]
    return [(words[centre], [words[word] for word in context]) for centre, context in drawn]


@pytest.mark.parametrize("length", [2, 3, 8, 49, 20_000])
def test_each_token_is_a_centre_once_with_a_whole_window_inside_its_line(length):
    total = 20_000 // length * length
    drawn = windows(np.arange(total).astype(str).reshape(-1, length), radius=5)
    assert sorted(int(centre) for centre, _ in drawn) == list(range(total))
    for centre, context in drawn:
        at, context = int(centre), list(map(int, context))
        radius, line = max(abs(word - at) for word in context), at // length
        assert radius <= 5
        assert context == [w for w in range(at - radius, at + radius + 1) if w != at and w // length == line]


def test_radii_are_uniform():
    sizes = Counter(len(context) for _, context in windows([["a"] * 40_000], radius=4))
    assert [sizes[size] / 40_000 for size in (2, 4, 6, 8)] == pytest.approx([0.25] * 4, abs=0.01)


def test_subsampling_keeps_the_c_tools_share_and_comes_before_the_windows():
    probabilities = keep_probabilities(np.array([0, 90_000, 10_000]), 0.09)
    assert probabilities[1:] == pytest.approx([0.1**0.5 + 0.1, 1])
    drawn = windows([(["a"] * 9 + ["b"]) * 10_000], radius=1, probabilities=probabilities, chunk=1000)
    assert Counter(centre for centre, _ in drawn) == {
        "a": pytest.approx(90_000 * probabilities[1], rel=0.02),
        "b": 10_000,
    }
    assert ("b", ["a", "b"]) in drawn


@pytest.mark.parametrize(
    ("left", "right", "context"), [(True, True, "bcef"), (True, False, "bc"), (False, True, "ef")]
)
def test_fixed_windows_in_each_direction(left, right, context):
    drawn = windows([list("abcdefg")] * 30, radius=2, shape=(False, left, right))
    assert ["".join(words) for centre, words in drawn if centre == "d"] == [context] * 30

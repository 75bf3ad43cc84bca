"""The parts of distilling that need no encoder."""

import tempfile
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import w2v
from helpers import shell, unit, write
from w2v.cli.distill import _layers
from w2v.corpus.options import CorpusOptions
from w2v.events import ignore
from w2v.models.distill import fitting
from w2v.models.distill.stretches import ParsedText, Parts
from w2v.models.distill.uses import find_uses, keys_of
from w2v.ragged import Ragged, cut


@pytest.fixture
def parsed():
    with tempfile.TemporaryFile() as file:
        yield lambda corpus: ParsedText.read(Parts(corpus, CorpusOptions()), file, ignore)


def texts_of(stretches, text):
    return [" ".join(text.found.words.take(run)) for run in np.split(stretches.items, stretches.starts[1:])]


@given(st.lists(st.integers(0, 50), max_size=8), st.integers(1, 12))
def test_cutting_loses_nothing_and_gives_even_parts(lengths, longest):
    starts, parts = cut(100 * np.arange(len(lengths)), np.array(lengths, np.int64), longest)
    for number, length in enumerate(lengths):
        own = starts // 100 == number
        places = [
            start % 100 + at
            for start, part in zip(starts[own], parts[own], strict=True)
            for at in range(part)
        ]
        assert places == list(range(length))
        assert own.sum() == np.ceil(length / longest)
        assert all(parts[own].max() - 1 <= part <= longest for part in parts[own])


def test_a_small_corpus_is_taken_whole_and_no_stretch_crosses_a_line(parsed):
    text = parsed(write("text", "a b c d e f g\n\nh\ni j"))
    stretches = text.sample(np.ones(len(text.found)), 4, 100, seed=1)
    assert texts_of(stretches, text) == ["a b c", "d e f g", "h", "i j"]


def test_a_sample_follows_the_weights_across_blocks(parsed):
    text = parsed(write("text", "a a\nb b\nc c\n" * 40_000 + "d d\n" * 40_000))
    weights = np.array([0, 1, 3, 0, 4.0])
    drawn = Counter(texts_of(text.sample(weights, 4, 2000, seed=1), text))
    assert drawn.total() == 2000
    assert drawn == pytest.approx({"a a": 250, "b b": 750, "d d": 1000}, abs=70)


def test_each_path_gets_an_equal_share(parsed):
    text = parsed(
        iter([write("large", "a a\n" * 50_000), write("empty", ""), write("small", "b b\n" * 2000)])
    )
    drawn = Counter(texts_of(text.sample(np.ones(3), 4, 400, seed=1), text))
    assert drawn == pytest.approx({"a a": 200, "b b": 200}, abs=40)


def test_uses_keep_to_their_lines_and_get_distinct_keys(parsed):
    lines = ["play on", "a b c d play e f g h", "we play", "play on", "play on"]
    text = parsed(line.split() for line in lines)
    uses = find_uses(text, "play", 100, seed=1)
    assert texts_of(uses.stretches, text) == lines
    keys = ["[play]_on", "b_c_d_[play]_e_f_g", "we_[play]", "[play]_on#2", "[play]_on#3"]
    assert list(keys_of(uses, text.found.words)) == keys
    assert len(find_uses(text, "play", 2, seed=1).stretches) == 2
    with pytest.raises(w2v.UnknownWordError, match="did you mean 'play'"):
        find_uses(text, "plya", 100, seed=1)


def random_stretches(random, words, count):
    lengths = random.integers(1, 8, count)
    stretches = Ragged(random.integers(words, size=lengths.sum()), lengths)
    counts = np.zeros((count, words))
    np.add.at(counts, (stretches.owners, stretches.items), 1)
    return stretches, counts


def test_the_regression_agrees_with_a_direct_solution():
    random = np.random.default_rng(0)
    stretches, counts = random_stretches(random, 40, 200)
    targets = random.standard_normal((200, 5), np.float32)
    expected = np.linalg.solve(counts.T @ counts + fitting.WORD_PRIOR * np.eye(40), counts.T @ targets)
    np.testing.assert_allclose(fitting.ridge_regression(stretches, targets, ignore), expected, atol=1e-3)
    assert not fitting.ridge_regression(stretches, 0 * targets, ignore).any()


def test_the_fit_also_moves_words_that_no_stretch_has():
    random = np.random.default_rng(0)
    start = random.standard_normal((300, 8), np.float32)
    truth = start @ np.linalg.qr(random.standard_normal((8, 8)))[0]
    stretches, counts = random_stretches(random, 200, 20_000)
    fitted = fitting.fit(start, stretches, np.float32(counts @ truth[:200]), ignore)
    assert (unit(fitted) * unit(truth)).sum(axis=1).min() > 0.99


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (None, {}, "name a corpus"),
        (None, {"words": ["a"], "method": "fit"}, "method='fit' needs a corpus"),
        (None, {"each_use": "a"}, "each_use needs a corpus"),
        (None, {"words": []}, "lists no words"),
        (None, {"words": ["a", " "]}, "a blank word"),
        ("text", {"each_use": "a", "method": "word"}, "do not go together"),
        ("text", {"max_stretches": 0}, "max_stretches must be"),
    ],
)
def test_wrong_settings(corpus, options, message):
    with pytest.raises(w2v.SettingError, match=message):
        w2v.distill("model", corpus, **options)


def test_lists_of_layers():
    assert [_layers(text) for text in ("9-12", "0, -1", "-2--1")] == [[9, 10, 11, 12], [0, -1], [-2, -1]]
    assert "such as 9-12" in shell("w2v distill model text -o v --layers 12-9", status=2).stderr


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setattr("w2v.extras.find_spec", lambda _: None)
    with pytest.raises(w2v.W2VError, match=r"pip install '\.\[neural\]'"):
        w2v.distill("model", "missing.txt")

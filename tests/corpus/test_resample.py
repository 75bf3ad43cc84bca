import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import poisson

import w2v
from helpers import as_text, prepared, purity, topic_lines, write
from w2v.corpus.resample import resample

LINES = [[f"line{number}", *["filler"] * (number % 7)] for number in range(5000)]


def sample_of(corpus, seed):
    sample = resample(prepared(corpus), tempfile.TemporaryFile(), seed)  # noqa: SIM115 (the sample keeps it)
    text = " ".join(sample.vocabulary.words[number] for number in sample.ids.read(0, sample.ids.length))
    return sample, [line.split() for line in text.split("</s>")[:-1]]


@pytest.mark.parametrize("block", [5, 1000, 1 << 18])
def test_whole_lines_are_drawn_with_replacement(block, monkeypatch):
    monkeypatch.setattr("w2v.corpus.resample.BLOCK_IDS", block)
    sample, lines = sample_of(write("text", as_text(LINES).rstrip()), seed=1)
    assert len(lines) == sample.lines == len(LINES)
    assert all(line == LINES[int(line[0].removeprefix("line"))] for line in lines)
    counts = Counter(word for line in lines for word in line)
    assert sample.counts.tolist() == [counts[word] for word in sample.vocabulary.words]
    shares = np.bincount([counts[line[0]] for line in LINES]) / len(LINES)
    np.testing.assert_allclose(shares[:4], poisson.pmf(range(4), 1), atol=0.02)


def test_the_seed_chooses_the_sample():
    assert sample_of(LINES, 1)[1] == sample_of(LINES, 1)[1] != sample_of(LINES, 2)[1]


@pytest.mark.filterwarnings("error::w2v.W2VWarning")
def test_a_word_outside_the_sample_gets_no_vector_and_no_warning():
    lines = [[*line, f"only{number}"] for number, line in enumerate(topic_lines())]
    vectors = w2v.train(lines, size=16, min_count=1, epochs=5, threads=1, resample=True, seed=3)
    drawn = {line[-1] for line in sample_of(lines, 3)[1]}
    assert {word for word in vectors if word.startswith("only")} == drawn
    topic_words = [word for word in vectors if "_" in word]
    assert purity(w2v.Vectors(topic_words, vectors[topic_words])) == 1


def test_a_text_on_one_long_line_is_refused():
    lines = [["a", "b"] * 5000, *[["a", "b"]] * 50]
    with pytest.raises(w2v.InputError, match="the longest holds 10,000 of the 10,100 words"):
        w2v.train(lines, "v.bin", resample=True)
    assert not Path("v.bin").exists()

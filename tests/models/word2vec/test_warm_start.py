"""Starting from earlier vectors, or from an earlier model."""

import lzma

import numpy as np
import pytest

import w2v
from helpers import SAMPLE, as_text, shell, topic_lines, unit, write


def test_rare_words_are_admitted_once_their_counts_add_up():
    write("night", as_text(topic_lines(lines=100) + [["0_1", "seldom"]] * 2))
    shell("w2v train night --checkpoint 1 -size 4 -iter 1")
    second, third = (
        shell(f"w2v train night --continue-from {n} --checkpoint {n + 1} -save-vocab -") for n in (1, 2)
    )
    assert "seldom" not in second.stdout and "50 words, 0 of them new" in second.stderr
    assert "seldom 6\n" in third.stdout and "51 words, 1 of them new" in third.stderr


@pytest.fixture(scope="module")
def good_vectors(tmp_path_factory):
    path = tmp_path_factory.mktemp("given") / "vectors.bin"
    return path, w2v.train(SAMPLE, path, skipgram=True, size=50, epochs=6, sample=1e-4, alpha=0.06)


@pytest.mark.parametrize("options", [{}, {"skipgram": True}, {"preset": "fast"}])
def test_given_vectors_are_not_spoilt_by_a_little_text(good_vectors, options):
    path, given = good_vectors
    lines = [line.split() for line in lzma.decompress(SAMPLE.read_bytes()).decode().splitlines()[::10]]
    trained = w2v.train(lines, init_vectors=path, eos=False, **options)
    words = list(trained)[200:1200]
    before, after = (unit(vectors[words]) @ unit(vectors[words]).T for vectors in (given, trained))
    assert np.corrcoef(before.ravel(), after.ravel())[0, 1] > 0.97


@pytest.mark.parametrize("skipgram", [False, True])
def test_a_word_in_another_sense_moves_and_new_words_fit_in(skipgram):
    options = {"size": 16, "sample": 0, "skipgram": skipgram}
    w2v.train(topic_lines(), "given.bin", **options)
    renamed = {"0_0": "1_0", "1_0": "new"}
    lines = [[renamed.get(word, word) for word in line] for line in topic_lines(lines=20_000)]
    vectors = w2v.train(lines, init_vectors="given.bin", **options)
    assert vectors.nearest("new", 1)[0].word.startswith("1_")
    given = w2v.load("given.bin")
    assert vectors.similarity("1_0", "0_1") > given.similarity("1_0", "0_1") + 0.1

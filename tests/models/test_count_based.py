"""Counts of pairs, GloVe and LSA, against dense NumPy."""

from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import as_text, prepared, shell, unit, write
from w2v.corpus.cooccurrence import cooccurrences
from w2v.corpus.options import CorpusOptions
from w2v.events import ignore

RANDOM = np.random.default_rng(0)
LINES = [[str(word) for word in RANDOM.zipf(1.3, RANDOM.integers(0, 25)) % 60] for _ in range(400)]


def dense_counts(words, window):
    counts = np.zeros((len(words), len(words)))
    for line in LINES:
        ids = [words.index(word) for word in line]
        for at, word in enumerate(ids):
            for distance, other in enumerate(ids[at + 1 : at + 1 + window], 1):
                counts[word, other] += 1 / distance
    return counts + counts.T


@pytest.mark.parametrize("window", [1, 4, 100])
@pytest.mark.parametrize("memory", [1 << 30, 1 << 14, 1 << 10])  # the last spills after every 64 tokens
def test_counts_are_exact_in_any_memory(window, memory):
    corpus = prepared(LINES)
    found = np.zeros((len(corpus.vocabulary),) * 2)
    for counts in cooccurrences(corpus, window, memory, lambda _, counts: counts, CorpusOptions(), ignore):
        assert not found[counts.words, counts.contexts].any()
        found[counts.words, counts.contexts] = counts.values
    np.testing.assert_allclose(found, np.tril(dense_counts(corpus.vocabulary.words, window)), rtol=1e-6)


def test_glove_starts_at_its_weighted_loss_and_lowers_it():
    def losses(**options):
        events = []
        vectors = w2v.glove(LINES, size=256, x_max=5, min_count=1, progress=events.append, **options)
        return vectors.words, [event.loss for event in events if isinstance(event, w2v.events.EpochEnded)]

    words, [first] = losses(
        alpha=1e-9, epochs=1
    )  # the rows stay at their first values, whose products are tiny
    counts = dense_counts(words, 10)
    counts = counts[counts > 0]
    assert first == pytest.approx(
        np.mean(np.minimum(counts / 5, 1) ** 0.75 * np.log(counts) ** 2) / 2, rel=0.01
    )
    assert losses(epochs=50)[1][-1] < first / 30


def test_glove_spills_and_leaves_nothing_behind():
    write("text", as_text(LINES) * 30)
    Path("scratch").mkdir()
    shell("w2v glove text -o v.bin --memory 1M --temp-dir scratch --iter 1 --save-vocab words")
    assert sorted(map(str, Path().rglob("*"))) == ["scratch", "text", "v.bin", "words"]
    assert Path("words").read_text().split()[::2] == list(w2v.load("v.bin"))


@pytest.mark.parametrize("seed", [1, 4])  # with one of them, the loss comes down again
def test_glove_reports_divergence(seed):
    with pytest.raises(w2v.DivergedError):
        w2v.glove(LINES, alpha=1e6, seed=seed, threads=1)


def assert_same_but_for_signs(found, expected):
    np.testing.assert_allclose(found, expected * np.sign(np.sum(found * expected, axis=0)), atol=5e-3)


@pytest.mark.parametrize("weighting", ["tf-idf", "log-entropy"])
@pytest.mark.parametrize("size", [6, 60])
def test_lsa_is_the_dense_svd(weighting, size):
    vectors = w2v.lsa(LINES, size=size, min_count=1, weighting=weighting, save_documents="lines.bin")
    counts = np.array([[line.count(word) for word in vectors] for line in LINES], float)
    used = counts.any(axis=1)
    if weighting == "tf-idf":
        matrix = counts * np.log(used.sum() / np.count_nonzero(counts, axis=0))
    else:
        shares = counts / counts.sum(axis=0)
        matrix = np.log1p(counts) * (
            1 + np.sum(shares * np.log(shares + 1e-300), axis=0) / np.log(used.sum())
        )
    matrix[used] = unit(matrix[used])
    u, values, vt = np.linalg.svd(matrix, full_matrices=False)
    np.testing.assert_allclose(np.linalg.norm(vectors.matrix, axis=0), values[:size], rtol=1e-4)
    assert_same_but_for_signs(vectors.matrix[:, :6], vt.T[:, :6] * values[:6])
    documents = w2v.load("lines.bin")
    assert not used.all()
    assert list(documents) == [str(number + 1) for number in range(len(LINES))]
    assert_same_but_for_signs(documents.matrix[:, :6], u[:, :6] * values[:6])


def test_lsa_with_a_window_is_the_dense_svd_of_ppmi():
    vectors = w2v.lsa(LINES, size=6, min_count=1, window=3)
    counts = dense_counts(vectors.words, 3)
    contexts = counts.sum(axis=0) ** 0.75
    ppmi = np.log(np.maximum(counts / counts.sum(axis=1, keepdims=True) / (contexts / contexts.sum()), 1))
    u, values, _ = np.linalg.svd(ppmi)
    assert_same_but_for_signs(vectors.matrix, u[:, :6] * values[:6] ** 0.5)


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (LINES, {"size": 61}, "60 words have at most"),
        ([[word for line in LINES for word in line]], {"size": 5}, "use window"),
        ([["a", "b", "c"]] * 9, {"size": 2}, "spread evenly"),
        ([["a", "b", "c"]] * 9, {"size": 2, "weighting": "log-entropy"}, "spread evenly"),
        (LINES, {"window": 2, "save_documents": "d.bin"}, "no documents"),
        (LINES, {"window": 2, "weighting": "log-entropy"}, "one of them"),
    ],
)
def test_lsa_refuses_what_it_cannot_do(lines, options, message):
    with pytest.raises(w2v.W2VError, match=message):
        w2v.lsa(lines, **options)


def test_lsa_of_fewer_distinct_lines_than_dimensions_fills_up_with_zeros():
    vectors = w2v.lsa([list("abc"), list("def"), list("ghi")] * 9, size=5)
    np.testing.assert_allclose(np.linalg.norm(vectors.matrix, axis=0), [3, 3, 3, 0, 0], atol=5e-3)


def test_a_literal_line_end_is_neither_a_word_nor_a_new_document():
    vectors = w2v.lsa(
        write("text", "a </s> b c\nb c </s> d\na d d\n"), size=2, min_count=1, save_documents="d.bin"
    )
    assert (sorted(vectors), len(w2v.load("d.bin"))) == (list("abcd"), 3)

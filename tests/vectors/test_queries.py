import numpy as np
import pytest
from gensim.models import KeyedVectors

import w2v
from helpers import unit
from w2v.vectors.search.exact import search
from w2v.vectors.storage.table import Table

MATRIX = np.random.default_rng(0).standard_normal((3000, 13), np.float32)
WORDS = [f"w{row}" for row in range(len(MATRIX))]
VECTORS = w2v.Vectors(WORDS, MATRIX)


@pytest.fixture(scope="module")
def peer():
    peer = KeyedVectors(13)
    peer.add_vectors(WORDS, MATRIX)
    return peer


def assert_same(ours, theirs):
    assert [word for word, _ in ours] == [word for word, _ in theirs]
    assert [score for _, score in ours] == pytest.approx([score for _, score in theirs], rel=1e-4)


@pytest.mark.parametrize(("count", "top"), [(1, 1), (3, 700), (2500, 5)])
def test_search_agrees_with_numpy(count, top):
    random = np.random.default_rng(1)
    queries, penalties = random.standard_normal((count, 13), np.float32), random.random(3000, np.float32)
    candidates, excluded = np.arange(0, 3000, 2), random.integers(3000, size=(count, 40))
    scores = unit(queries) @ unit(MATRIX).T - penalties
    scores[:, 1::2] = -9
    np.put_along_axis(scores, excluded, -9, axis=1)
    found = search(
        Table.of(MATRIX), queries, top, candidates=candidates, excluded=excluded, penalties=penalties
    )
    np.testing.assert_allclose(found.scores, -np.sort(-scores)[:, :top], atol=1e-5)
    np.testing.assert_allclose(found.scores, np.take_along_axis(scores, found.rows, axis=1), atol=1e-5)


def test_nearest_agrees_with_gensim(peer):
    assert_same(VECTORS.nearest("w1"), peer.most_similar("w1"))
    for ours, words in zip(VECTORS.nearest(["w2  w3", "w4"], 4), (["w2", "w3"], ["w4"]), strict=True):
        assert_same(ours, peer.most_similar(words, topn=4))
    assert_same(VECTORS.nearest(MATRIX[:1])[0], peer.most_similar(MATRIX[0]))


@pytest.mark.parametrize("method", ["add", "mul"])
@pytest.mark.parametrize("count", [1, 200])  # many queries over few words take another path
def test_analogies_agree_with_gensim(peer, method, count):
    random = np.random.default_rng(2)
    triples = [[str(word) for word in random.choice(WORDS[:20], 3, replace=False)] for _ in range(count)]
    reference = peer.most_similar if method == "add" else peer.most_similar_cosmul
    *answers, longer = VECTORS.analogy([*triples, "w1 + w2 - w3 + w4 - w5"], 3, method=method)
    for (a, b, c), ours in zip(triples, answers, strict=True):
        assert_same(ours, reference([b, c], [a], topn=3))
    assert_same(longer, reference(["w1", "w2", "w4"], ["w3", "w5"], topn=3))


def test_ties_zero_rows_and_the_line_end():
    vectors = w2v.Vectors(["</s>", "a", "zero", "c", "b"], [[1, 0], [1, 0], [0, 0], [2, 0], [1, 0]])
    assert vectors.nearest("a") == [("c", 1), ("b", 1), ("zero", 0)]
    assert vectors.nearest("zero", 2) == [("a", 0), ("c", 0)]
    assert vectors.nearest("a", among=["b", "a"]) == [("b", 1)]


def test_a_word_matches_exactly_and_then_across_case_and_form():
    lookup = w2v.Vectors(["Éa", "éa", "straße", "мир"], np.eye(4)).lookup
    assert [lookup.find(word) for word in ("éa", "ÉA", "e\u0301a", "STRASSE", "МИР", "ea")] == [
        1,
        0,
        0,
        2,
        3,
        -1,
    ]


def test_awkward_words():
    vectors = w2v.Vectors(["istanbul", "-", "b", "c"], np.eye(4))
    assert vectors.lookup.find("İstanbul") == 0
    assert [word for word, _ in vectors.analogy([("b", "-", "c")])[0]] == ["istanbul"]


def test_the_mapping():
    assert (len(VECTORS), "w1" in VECTORS, "W1" in VECTORS) == (3000, True, False)
    np.testing.assert_array_equal(VECTORS["w7"], MATRIX[7])
    with pytest.raises(KeyError):
        VECTORS["missing"]
    with pytest.raises(w2v.InputError, match="1 of them distinct"):
        w2v.Vectors(["a", "a"], np.eye(2))

import json

import numpy as np
import pytest

import w2v
from helpers import shell, unit
from w2v.vectors.search.listing import Listing
from w2v.words import Words


def planted(count, noise, size=16):
    """Items in groups of 20."""
    random = np.random.default_rng(0)
    matrix = random.normal(size=(count // 20, size)).repeat(20, axis=0) + random.normal(
        0, noise, (count, size)
    )
    return w2v.Vectors([f"i{row}" for row in range(count)], matrix)


SMALL, LARGE = planted(300, 1), planted(12_000, 0.5)


def nearest_rows(queries, candidates, top):
    cosines = unit(SMALL.matrix) @ unit(SMALL.matrix).T
    return {a: sorted(set(candidates) - {a}, key=lambda b: -cosines[a, b])[:top] for a in queries}, cosines


@pytest.mark.parametrize("among", [range(300), range(0, 300, 3)])
@pytest.mark.parametrize("asked", [range(300), [7, 3]])
@pytest.mark.parametrize(("mutual", "min_score"), [(False, None), (True, None), (False, 0.75), (True, 0.7)])
def test_filters_agree_with_a_direct_computation(among, asked, mutual, min_score):
    forward, cosines = nearest_rows(asked, among, 5)
    backward, _ = nearest_rows(among, range(300), 5)
    found = SMALL.neighbours(
        [f"i{a}" for a in asked], 5, among=[f"i{b}" for b in among], mutual=mutual, min_score=min_score
    )
    assert {word: [each.word for each in neighbours] for word, neighbours in found.items()} == {
        f"i{a}": [
            f"i{b}"
            for b in rows
            if (a in backward[b] or not mutual) and round(float(cosines[a, b]), 6) >= (min_score or -1)
        ]
        for a, rows in forward.items()
    }


@pytest.mark.parametrize(("recall", "among"), [(0.7, None), (None, None), (None, LARGE.words[::2])])
def test_approximate_search_reaches_its_recall_and_reports_it_truly(recall, among):
    exact = LARGE.neighbours(among=among)
    found = LARGE.neighbours(among=among, approximate=True, recall=recall)
    true_recall = (exact.rows[:, :, None] == found.rows[:, None, :]).any(axis=2).mean()
    assert (recall or 0.95) <= true_recall < 1
    assert found.recall == pytest.approx(true_recall, abs=0.02)
    normalised = unit(LARGE.matrix)
    np.testing.assert_allclose(
        found.scores, np.einsum("qs,qts->qt", normalised, normalised[found.rows]), atol=1e-5
    )
    assert (found.rows != found.queries[:, None]).all()
    assert set(found.rows.ravel()) <= set(LARGE.candidates(among))


@pytest.mark.parametrize("vectors", [SMALL, planted(6000, 100, size=64)], ids=["few", "without structure"])
def test_the_search_is_exact_where_an_index_would_not_pay(vectors):
    found = vectors.neighbours(approximate=True)
    assert found.recall is None
    np.testing.assert_array_equal(found.rows, vectors.neighbours().rows)


def test_an_outlier_gets_a_full_list_and_zero_rows_get_none():
    matrix = planted(12_000, 0.01).matrix.copy()
    matrix[:500] = 0
    found = w2v.Vectors(LARGE.words, matrix).neighbours(top=45, approximate=True, recall=0.3)
    assert found.recall is not None
    assert found.rows[500:].min() >= 0
    assert found.rows[:500].max() == -1


def test_settings_are_checked():
    for options in ({"recall": 0.9}, {"approximate": True, "recall": 95}, {"min_score": 70}, {"top": 0}):
        with pytest.raises(w2v.SettingError, match=list(options)[-1]):
            SMALL.neighbours(**options)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("w2v.extras.find_spec", lambda name: None)
    with pytest.raises(w2v.W2VError, match="pip install faiss-cpu"):
        SMALL.neighbours(approximate=True)


def test_the_listing_is_what_python_would_write():
    words = ['q"\\', "żółw", "\udcff\x1b", "a b", "]"]
    random = np.random.default_rng(0)
    queries, rows = random.integers(5, size=500), random.integers(5, size=(500, 3))
    scores = random.uniform(-1, 1, (500, 3)).astype(np.float32)
    scores[:2], rows[2], rows[3, 1:] = [[1, 0, -1e-9], [0.9999999, 0.5, 2**-7]], -1, -1
    answers = [
        (words[query], [(words[row], score) for row, score in zip(*line, strict=True) if row >= 0])
        for query, *line in zip(queries, rows.tolist(), scores.tolist(), strict=True)
    ]
    text = str(Listing(Words(words), False)(queries, rows, scores), "utf-8", "surrogateescape")
    assert text == "".join(f"{a}\t{b}\t{score:.6f}\n" for a, found in answers for b, score in found)
    lines = str(Listing(Words(words), True)(queries, rows, scores), "utf-8").splitlines()
    assert list(map(json.loads, lines)) == [
        {"query": a, "results": [{"word": b, "score": round(score, 6)} for b, score in found]}
        for a, found in answers
    ]


def test_the_command():
    LARGE.save("v.bin")
    found = LARGE.neighbours(top=3, approximate=True, mutual=True, min_score=0.9)
    result = shell("w2v distance v.bin --all --top 3 --approximate --mutual --min-score 0.9")
    assert result.stdout == "".join(f"{a}\t{b}\t{score:.6f}\n" for a in found for b, score in found[a])
    assert result.stderr.startswith(f"Recall {found.recall:.3f}")
    result = shell("w2v distance v.bin --approximate --mutual --top 3", "i1\ni1 i2\n", status=1)
    assert result.stdout.split()[1::3] == [word for word, _ in LARGE.neighbours("i1", 3, mutual=True)["i1"]]
    assert "not one word" in result.stderr
    assert "was exact" in result.stderr


def test_a_vector_of_zeros_has_no_neighbours():
    vectors = w2v.Vectors(["empty", "a", "b"], [[0, 0], [1, 0], [1, 1]])
    assert vectors.nearest("empty") == vectors.nearest([0.0, 0.0]) == vectors.neighbours()["empty"] == []
    assert vectors.nearest(["empty a", "a"], top=1) == [vectors.neighbours(top=1)["a"]] * 2

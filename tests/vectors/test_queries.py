import copy
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gensim.models import KeyedVectors
from threadpoolctl import threadpool_info

import w2v
from helpers import unit
from w2v import errors
from w2v.plotting.scene import compose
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
    assert vectors.nearest("zero", 2) == []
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
    assert vectors_of("a ırmak").lookup.find("Irmak") == 1
    assert [word for word, _ in vectors.analogy([("b", "-", "c")])[0]] == ["istanbul"]


def test_the_mapping():
    assert (len(VECTORS), "w1" in VECTORS, "W1" in VECTORS) == (3000, True, False)
    np.testing.assert_array_equal(VECTORS["w7"], MATRIX[7])
    with pytest.raises(KeyError):
        VECTORS["missing"]
    with pytest.raises(w2v.InputError, match="1 of them distinct"):
        w2v.Vectors(["a", "a"], np.eye(2))


def vectors_of(text):
    return w2v.Vectors(text.split(), MATRIX[: len(text.split())])


@pytest.mark.parametrize(
    "ask",
    [
        lambda vectors: vectors.nearest("Ab3X"),
        lambda vectors: vectors.analogy("b c Ab3X"),
        lambda vectors: vectors.similarity("b", "Ab3X"),
        lambda vectors: vectors.odd_one_out("b c Ab3X"),
        lambda vectors: vectors.neighbours(["Ab3X"]),
        lambda vectors: compose(vectors, ["Ab3X", "b"], [], 0),
    ],
)
def test_a_match_across_case_is_reported(ask):
    with pytest.warns(w2v.W2VWarning, match="'Ab3X' is not in the vocabulary, and was read as 'aB3x'"):
        ask(vectors_of("aB3x b c d"))


def test_a_restricting_list_keeps_its_case_where_the_vocabulary_mixes_cases():
    with pytest.warns(w2v.W2VWarning, match="1 of 2 listed words are not .* 'Ab3X'"):
        [found] = vectors_of("aB3x b É").nearest("b", among=["Ab3X", "E\u0301"])
    assert found.word == "É"
    for text in ("ab3x b", "</s> AB3X 7"):
        with pytest.warns(w2v.W2VWarning, match="read as"):
            [found] = vectors_of(text).nearest(text[-1], among=["Ab3X"])
        assert found.word.lower() == "ab3x"


@pytest.mark.filterwarnings("error")
def test_a_phrase_is_found_with_spaces():
    vectors = vectors_of("hard drive hard_drive los angels los_angeles a b c")
    assert vectors.nearest("hard  drive") == vectors.nearest("hard_drive") != vectors.nearest("hard + drive")
    assert vectors.nearest("a los angeles - b") == vectors.nearest("a + los_angeles - b")
    assert vectors.analogy("los angeles a hard drive") == vectors.analogy("los_angeles a hard_drive")
    assert vectors.analogy("hard drive a") == vectors.analogy("drive - hard + a")
    assert vectors.similarity("hard drive", "hard_drive") == pytest.approx(1)
    with pytest.warns(w2v.W2VWarning, match="read as 'los_angeles'"):
        assert vectors.nearest("Los Angeles") == vectors.nearest("los_angeles")


def test_a_sum_may_have_signs(peer):
    assert_same(VECTORS.nearest("w1 - w2 + w3"), peer.most_similar(["w1", "w3"], ["w2"]))
    assert len(vectors_of("a - b").nearest("-")) == 2


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("кот", "кот_NOUN"), ("❤", "❤\ufe0f"), ("☺\ufe0f", "☺"), ("Duck", "duck|VERB"), ("dog_NOUN", "dog")],
)
def test_a_tagged_or_variant_word_is_suggested(typed, meant):
    with pytest.raises(w2v.UnknownWordError) as raised:
        vectors_of("🍎 скот_NOUN котик_NOUN кот_NOUN ❤\ufe0f ☺ duck|VERB dog").nearest(typed)
    assert raised.value.close == [meant]


def test_pickles_and_deep_copies():
    w2v.Vectors(WORDS, MATRIX).save("v.bin")
    counted = w2v.Vectors(WORDS, MATRIX, counts=range(3000))
    with pytest.raises(w2v.UnknownWordError) as raised:
        counted.nearest("x12")  # which also fills the caches
    kinds = [kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, Exception)]
    for duplicate in (copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))):
        for vectors in (counted, w2v.load("v.bin")):
            assert duplicate(vectors).nearest("w1") == VECTORS.nearest("w1")
        assert duplicate(counted).counts[7] == 7
        for error in (raised.value, *(kind("text") for kind in kinds)):
            assert (type(duplicate(error)), str(duplicate(error))) == (type(error), str(error))


def test_searches_on_several_threads_leave_blas_as_it_was():
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(VECTORS.nearest, WORDS[:100]))
    assert threadpool_info() == before


@pytest.mark.parametrize(
    "ask",
    [
        lambda: VECTORS.nearest(WORDS * 3, 1, threads=1),
        lambda: VECTORS.analogy("w1 w2 w3", threads=1),
        lambda: VECTORS.neighbours(mutual=True, threads=1),
        lambda: w2v.embed(VECTORS, WORDS, segment=True, threads=1),
        lambda: w2v.cluster(VECTORS, 400, threads=1),
        lambda: w2v.Translator.fit(VECTORS, VECTORS, [(word, word) for word in WORDS[:20]], threads=1),
    ],
)
def test_a_limit_of_one_thread_starts_no_other(ask, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    ask()


def test_the_rest_of_the_api_agrees_with_gensim(peer):
    assert VECTORS.index("w7") == peer.key_to_index["w7"]
    assert VECTORS.similarity("w1", "w2") == pytest.approx(peer.similarity("w1", "w2"), abs=1e-6)
    for start in range(0, 50, 5):
        assert VECTORS.odd_one_out(WORDS[start : start + 5]) == peer.doesnt_match(WORDS[start : start + 5])
    np.testing.assert_array_equal(VECTORS[["w9", "w2", "w9"]], peer[["w9", "w2", "w9"]])
    for vector in (MATRIX[4], MATRIX[4].tolist()):
        assert_same(VECTORS.nearest(vector), peer.similar_by_vector(MATRIX[4]))
    assert VECTORS[[]].shape == (0, 13)
    assert VECTORS.counts is None
    for wrong in (lambda: VECTORS.index("W7"), lambda: VECTORS[["w1", "x"]]):
        with pytest.raises(w2v.UnknownWordError):
            wrong()
    with pytest.raises(w2v.InputError, match="size 13"):
        VECTORS.nearest(MATRIX[0, :5])


@pytest.mark.parametrize(
    ("theirs", "ours"), [("most_similar", "nearest"), ("key_to_index", "index"), ("wv", "nearest")]
)
def test_a_name_from_gensim_is_answered_with_ours(theirs, ours):
    with pytest.raises(AttributeError, match=f"v.{ours}"):
        getattr(VECTORS, theirs)


def test_ids_may_come_as_whole_numbers():
    items = w2v.train([[7, 8, 9], np.array([8, 9, 10])] * 9, size=4, min_count=1, sample=0, threads=1)
    assert sorted(items) == ["10", "7", "8", "9", "</s>"]
    assert items.nearest(7, among=[8, 9]) == items.nearest("7", among=["8", "9"])
    assert items.similarity(7, np.int64(8)) == items.similarity("7", "8")
    assert list(items.neighbours([7])) == ["7"]
    with pytest.raises(TypeError, match=r"str\(id\)"):
        7 in items  # noqa: B015

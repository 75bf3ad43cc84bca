import numpy as np
import pytest

import w2v
from helpers import shell, unit, write

WORDS = ["east", "west", "eastern", "cheap", "inexpensive", *(f"other{number}" for number in range(60))]


@pytest.fixture
def vectors():
    matrix = np.random.default_rng(0).normal(size=(len(WORDS), 30))
    matrix[1:3] = matrix[0] + [[0.2], [0.5]] * matrix[1:3]
    return w2v.Vectors(WORDS, matrix)


def cosine(vectors, first, second):
    return w2v.similarity(vectors, [(first, second)]).cosines[0]


def test_retrofitting_reaches_the_solution_of_its_equations(vectors):
    lexicon = [["east", "eastern", "cheap"], ["cheap", "inexpensive"], ["inexpensive", "cheap"], ["west"]]
    links = np.eye(len(WORDS))
    for word, *related in lexicon[:3]:
        links[WORDS.index(word)] = np.isin(WORDS, related) / len(related)
    expected = np.linalg.solve(2 * np.eye(len(WORDS)) - links, unit(vectors.matrix))  # 2 q = first + links q
    result = w2v.retrofit(vectors, lexicon=lexicon)
    np.testing.assert_allclose(unit(result.matrix), unit(expected), atol=2e-3)
    np.testing.assert_allclose(result.table.norms, vectors.table.norms, rtol=1e-5)
    np.testing.assert_array_equal(result.matrix[5:], vectors.matrix[5:])


def test_counter_fitting_parts_antonyms_and_keeps_neighbours(vectors):
    assert vectors.nearest("east")[0].word == "west"
    result = w2v.retrofit(
        vectors, synonyms=[("cheap", "inexpensive"), ("east", "west")], antonyms=[("west", "east")]
    )
    assert result.nearest("east")[0].word == "eastern"
    assert cosine(result, "east", "west") < 0.4
    assert cosine(result, "cheap", "inexpensive") > 0.7 > cosine(vectors, "cheap", "inexpensive")
    np.testing.assert_array_equal(result.matrix[5:], vectors.matrix[5:])


def test_the_command_joins_its_files_and_counts_unknown_pairs(vectors):
    vectors.save("v.bin")
    write("a", "East west\n"), write("b", "cheap,dear\r\ncheap,other1\r\n")
    assert "2 of the 3 pairs" in shell("w2v retrofit v.bin -o out.bin --antonyms a --antonyms b").stderr
    expected = w2v.retrofit(vectors, antonyms=[("east", "west"), ("cheap", "other1")])
    np.testing.assert_array_equal(w2v.load("out.bin").matrix, expected.matrix)
    assert "also an input" in shell("w2v retrofit v.bin -o v.bin --antonyms a", status=1).stderr
    shell("w2v retrofit v.bin -o out.bin", status=2)


@pytest.mark.parametrize("lexicon", [[], [("x", "y")], ["east west"], [[]], [("east", "west", 0.9)]])
def test_a_lexicon_of_no_use_is_refused(vectors, lexicon):
    with pytest.raises(w2v.InputError):
        w2v.retrofit(vectors, lexicon=lexicon)


def test_exact_opposites_do_not_cancel():
    vectors = w2v.Vectors(["a", "b"], [[1, 0], [-1, 0]])
    np.testing.assert_array_equal(
        w2v.retrofit(vectors, lexicon=[["a", "b"], ["b", "b"]]).matrix, vectors.matrix
    )

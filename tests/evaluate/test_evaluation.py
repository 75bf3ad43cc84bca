import json
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import stats

import w2v
from helpers import SAMPLE, shell, unit, write
from w2v.evaluate.analogies import Score, bundled_questions

ROYALS = w2v.Vectors(
    ["муж", "жена", "Царь", "ЦАРИЦА", "царица", "царь"],
    [[1, 0, 0], [1, 1, 0], [0, 0, 1], [1, -1, -1], [0, 1, 1], [-1, -1, -1]],
)


def test_accuracy_agrees_with_gensim():
    vectors = w2v.train(SAMPLE, "v.bin", size=50, max_vocab=3000, epochs=5, threads=1)
    _, sections = KeyedVectors.load_word2vec_format("v.bin", binary=True).evaluate_word_analogies(
        bundled_questions()
    )
    expected = [(len(s["correct"]), len(s["correct"]) + len(s["incorrect"])) for s in sections[:-1]]
    result = w2v.compute_accuracy(vectors)
    assert [(score.correct, score.seen) for _, score in result.sections] == expected
    assert result.total.correct > 100
    assert result.total.total == 19_544


def test_the_first_row_of_a_spelling_asks_and_any_row_answers():
    write("q", "\ufeff: gram two words\r\n\r\nМУЖ ЖЕНА царь царица\r\n: family\r\nexit b c d")
    result = w2v.compute_accuracy(ROYALS, "q")
    assert result.sections == [("gram two words", Score(1, 1, 1)), ("family", Score(0, 0, 1))]
    assert (result.syntactic.accuracy, result.semantic.accuracy, result.total.coverage) == (100, 0, 50)
    assert w2v.compute_accuracy(ROYALS, "q", case_sensitive=True).total == Score(0, 0, 2)


def test_a_short_question_is_named():
    with pytest.raises(w2v.InputError, match="q, line 2"):
        w2v.compute_accuracy(ROYALS, write("q", ": s\na b c\na b c d\n"))


@pytest.mark.parametrize(
    "layout",
    [
        "{}\t{}\t{}\n",
        "{} {} {}\r\n",
        "{},{},{}\n",
        '"{}", "{}", {},,\n,,\n',
        "{};{};{}\n",
        "{}\t{}\tnoun\t{}\t1\n",
    ],
)
@pytest.mark.parametrize("header", [False, True])
@pytest.mark.filterwarnings("ignore:.*across letter case")
def test_similarity_agrees_with_scipy_however_the_pairs_are_saved(layout, header):
    random = np.random.default_rng(0)
    matrix, ratings = random.normal(size=(60, 5)), random.integers(9, size=30) / 2
    vectors = w2v.Vectors([f"w{row}" for row in range(60)], matrix)
    rows = [("one", "two", "score")] * header + [(f"W{at}", f"w{at + 30}", ratings[at]) for at in range(30)]
    text = "".join(layout.format(*row) for row in [*rows, ("w1", "unknown", 1)])
    result = w2v.similarity(
        vectors, write("pairs", "# a, b; c\n" + (text.replace(".", ",") if ";" in text else text))
    )
    cosines = np.sum(unit(matrix[:30]) * unit(matrix[30:]), axis=1)
    assert (result.covered, len(result.cosines)) == (30, 31)
    assert result.spearman == pytest.approx(stats.spearmanr(cosines, ratings)[0])
    assert result.pearson == pytest.approx(stats.pearsonr(cosines, ratings)[0], abs=1e-6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b 1\na b high\n", "line 2"),
        ("a b\nc\n", "line 2"),
        ("x y 1\nx z 2\n", "0 of 2 pairs"),
        ("", "no rows"),
    ],
)
def test_pairs_that_cannot_be_scored(text, message):
    with pytest.raises(w2v.InputError, match=message):
        w2v.similarity(ROYALS, write("pairs", text))


@pytest.mark.filterwarnings("ignore::w2v.W2VWarning")
def test_embed():
    vectors = w2v.Vectors(["new", "york", "New_York", "new_york_city_hall", "city"], np.eye(5))
    lines = ["new york city", "", "unknown", "New  York city hall\n"]
    assert w2v.embed(vectors, lines, pool="sum").tolist() == [
        [1, 1, 0, 0, 1],
        [0] * 5,
        [0] * 5,
        [1, 1, 0, 0, 1],
    ]
    assert w2v.embed(vectors, lines, phrases=True)[::3].tolist() == [[0, 0, 0.5, 0, 0.5], [0, 0, 0, 1, 0]]
    assert w2v.embed(vectors, "york!", strip_punctuation=True).tolist() == [[0, 1, 0, 0, 0]]


def test_only_sections_named_as_googles_are_split():
    ROYALS.save("v.bin")
    write("q", ": verb-past\nмуж жена царь царица\n")
    assert w2v.compute_accuracy(ROYALS, "q").semantic is None
    record = json.loads(shell("w2v compute-accuracy v.bin --questions q --json").stdout)
    assert set(record) == {"total", "sections", "settings"}


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16"])
def test_files_in_another_encoding(encoding):
    Path("q").write_text(": family,,,\nмуж,жена,царь,царица\n", encoding)
    Path("pairs").write_text("муж жена\n", encoding)
    assert w2v.compute_accuracy(ROYALS, "q", encoding=encoding).semantic == Score(1, 1, 1)
    assert w2v.compute_accuracy(ROYALS, encoding=encoding).total.total == 19_544
    assert w2v.similarity(ROYALS, "pairs", encoding=encoding).cosines == [pytest.approx(0.5**0.5)]

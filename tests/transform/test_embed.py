import re
import warnings
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import w2v
from helpers import shell, unit, write
from w2v.transform.known_phrases import PHRASE

pytestmark = pytest.mark.filterwarnings("error::w2v.W2VWarning")

WORDS = [
    "israel",
    "palestine",
    "don't",
    "well",
    "known",
    "los_angeles",
    "los",
    "new_york_times",
    "北京",
    "大学",
]
VECTORS = w2v.Vectors(WORDS, np.eye(len(WORDS)))


def found(lines, **options):
    """The words that each line's vector is the sum of."""
    sums = w2v.embed(VECTORS, lines, pool="sum", **options)
    return [" ".join(np.repeat(WORDS, row.astype(int))) for row in sums]


def test_an_unknown_token_is_tried_without_its_punctuation():
    lines = ["Israel, Palestine.", "", "«don't», israel", "(well-known) well-known"]
    assert found(lines) == ["israel palestine", "", "israel don't", "well well known known"]


def test_python_warns_of_unknown_tokens_and_of_ids_in_another_case():
    with pytest.warns(w2v.W2VWarning, match="3 of 4 tokens are not in the vocabulary, such as 'x'; 1 lines"):
        assert found(["x ...", "well-y"]) == ["", "well"]
    with pytest.warns(w2v.W2VWarning, match="read as 'aB3x'"):
        w2v.embed(w2v.Vectors(["aB3x"], [[1]]), "Ab3X")


def test_phrases_are_joined_across_case_and_punctuation_but_not_across_lines():
    lines = ["Los Angeles, los", "new york times", "new_york times los"]
    assert found(lines, phrases=True) == ["los_angeles los", "new_york_times", "los new_york_times"]
    with pytest.warns(w2v.W2VWarning, match="'angeles'"):
        assert found(["los", "angeles"], phrases=True) == ["los", ""]
    assert w2v.embed(w2v.Vectors(["a"], [[1]]), "a a", phrases=True).tolist() == [[1]]


def test_token_lists():
    assert found([["well", "known"], [], ("los",)]) == ["well known", "", "los"]
    assert w2v.embed(VECTORS, []).shape == (0, len(WORDS))
    with pytest.raises(w2v.InputError, match="list of tokens"):
        w2v.embed(VECTORS, [[1, 2]])


def test_segmenting():
    assert found(["北京，大学。", "Well!"] * 100, segment=True) == ["北京 大学", "well"] * 100


def test_a_table_keeps_its_ids_and_its_empty_rows():
    write("v", "a 1 0\nb 0 1\n")
    write("t.csv", 'id,body,other\n007,"a, b",x\n8,,y\n9,b,z\n')
    assert shell("w2v embed v t.csv --field body --id-field id").stdout == "007 0.5 0.5\n8 0 0\n9 0 1\n"
    write(
        "events.jsonl", '{"user": "u", "item": "a"}\n{"user": "w", "item": "b"}\n{"user": "u", "item": "b"}\n'
    )
    users = w2v.embed_corpus(w2v.load("v"), "events.jsonl", field="item", group_by="user", pool="sum")
    assert users[["u", "w"]].tolist() == [[1, 1], [0, 1]]
    with pytest.raises(w2v.InputError, match="document 3 repeats the id 'u'"):
        w2v.embed_corpus(w2v.load("v"), "events.jsonl", field="item", id_field="user")


@given(st.lists(st.lists(st.sampled_from([*WORDS, *" ,«_\r\t\xa0\udcff\x00İ", "</s>", "LOS"])).map("".join)))
def test_a_line_does_not_depend_on_its_batch(lines):
    with warnings.catch_warnings(action="ignore"):
        assert found(lines, phrases=True) == [found(line, phrases=True)[0] for line in lines]


MARKS = ",«…\U00010100"  # of one to four bytes


@pytest.mark.parametrize("few_words", [0, 1000])
@given(
    st.lists(st.lists(st.sampled_from(["don't", "LOS", "北京", "\udcbf", *MARKS]), min_size=1).map("".join))
)
def test_punctuation_goes_from_the_ends_first_and_then_from_within(few_words, tokens):
    expected = []
    for token in map(str.lower, tokens):
        bare = token.strip(MARKS)
        expected += [bare] if bare in WORDS else filter(WORDS.__contains__, re.split(f"['{MARKS}]", token))
    with warnings.catch_warnings(action="ignore"), mock.patch("w2v.transform.bags.FEW_WORDS", few_words):
        assert found([tokens]) == [" ".join(sorted(expected, key=WORDS.index))]


def test_the_warning_tells_of_zeros_only_if_there_are_any():
    with pytest.warns(w2v.W2VWarning, match="such as 'x'$"):
        found(["well x"])


def test_a_sentence_does_not_pay_for_reading_the_vocabulary_again():
    vectors = w2v.Vectors(WORDS, VECTORS.matrix)
    with mock.patch("w2v.transform.known_phrases.PHRASE", wraps=PHRASE) as pattern:
        for _ in range(2):
            assert w2v.embed(vectors, "los angeles", phrases=True).argmax() == WORDS.index("los_angeles")
    assert pattern.findall.call_count == 1


def test_sif_weighs_by_rank_and_removes_the_common_direction():
    matrix = np.random.default_rng(0).normal(1, 1, (401, 6))
    vectors = w2v.Vectors(["</s>", *(f"w{rank}" for rank in range(1, 401))], matrix)
    shares = 1 / np.arange(1, 401) / sum(1 / rank for rank in range(1, 401))
    weighted = matrix[1:] * (1e-4 / (1e-4 + shares))[:, None]
    common, mean = unit(shares @ weighted), weighted[[0, 0, 16, 399]].mean(axis=0)
    rows = w2v.embed(vectors, ["w1 w17 w1 w400", "", *["w2 w3"] * 50], pool="sif")
    assert rows[0] == pytest.approx(mean - (mean @ common) * common, abs=1e-6)
    assert not rows[1].any()
    assert rows[0].tobytes() == w2v.embed(vectors, "w1 w17 w1 w400", pool="sif").tobytes()


def test_the_output_is_a_vector_file_that_is_written_whole_or_not_at_all():
    write("v", "a 1 0\nb 0 1\n")
    shell("w2v embed v -o docs.bin", "a b\n\nb\n")
    documents = w2v.load("docs.bin")
    assert (list(documents), documents.matrix.tolist()) == (["1", "2", "3"], [[0.5, 0.5], [0, 0], [0, 1]])
    write("t.csv", "id,body\nx,a\ny,b\nx,b\n")
    refused = shell("w2v embed v t.csv --field body --id-field id -o docs.bin", status=1)
    assert "document 3 repeats the id 'x'" in refused.stderr
    refused = shell("w2v embed v -o docs.bin --temp-dir absent", "a\n", status=1)
    assert "cannot write a temporary file in absent" in refused.stderr
    assert "also an input" in shell("w2v embed v -o v", "a\n", status=1).stderr
    assert list(w2v.load("docs.bin")) == ["1", "2", "3"]

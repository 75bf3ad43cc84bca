"""Every reader, on files as people save them."""

import shutil
import unicodedata
from itertools import pairwise
from pathlib import Path

import pytest

import w2v
from helpers import as_text, shell, topic_lines, write

LINES = [[f"é{word}" for word in line] for line in topic_lines(lines=200)] + [["érare", "é0_0"]]
PAIRS = [[f"é{topic}_{word}", f"é{topic}_{word + 1}"] for topic in range(5) for word in range(9)]
TRAIN = "train text -o - -size 4 -iter 2 -threads 1 -q"

READERS = {  # the command, the rows of its file, and a header if its words are looked up
    "corpus": ("train {} -o - -size 4 -iter 2 -threads 1 -q", LINES, None),
    "vocabulary": (f"{TRAIN} -read-vocab {{}}", [[word, "9"] for word, _ in PAIRS], None),
    "vectors": ("convert {} -", [["é", "1", "2"], ["b", "3", "4"]], None),
    "questions": ("compute-accuracy v.bin --questions {}", [a + b for a, b in pairwise(PAIRS)], []),
    "pairs": (
        "similarity v.bin {} | cut -f 2-",
        [[*p, str(n)] for n, p in enumerate(PAIRS)],
        ["a", "b", "score"],
    ),
    "dictionary": ("translate v.bin v.bin é0_0 --dictionary {}", PAIRS, ["source", "target"]),
    "lexicon": (
        "retrofit v.bin -o - --lexicon {}",
        [[*pair, "é0_0"] for pair in PAIRS],
        ["word", "related_words"],
    ),
    "antonyms": ("retrofit v.bin -o - --antonyms {}", PAIRS, ["Word1", "Word2"]),
    "arrows": ("plot v.bin -o p.png --pairs {} && cat p.png", PAIRS[:2], ["source", "target"]),
    "among": ("distance v.bin é0_0 --among {}", [["é1_1"], ["é2_2"]], []),
    "chosen": ("convert v.bin - --words {}", [["é1_1"], ["é2_2"]], []),
    "kept": (f"{TRAIN} --keep-words {{}}", [["érare"]], []),
    "connectors": ("phrases text -q --threshold 0.1 --connectors {}", [["é1_1"], ["é1_2"]], []),
}
TABLES = ("pairs", "dictionary", "lexicon", "antonyms", "arrows")
LATIN_1 = "export LC_ALL=C PYTHONIOENCODING=latin-1 PYTHONUTF8=0 PYTHONCOERCECLOCALE=0;"


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "v.bin"
    w2v.train([*LINES, *[["word", "source", "target", "item", "word1", "word2"]] * 9], path, size=4, epochs=2)
    return path


@pytest.mark.parametrize("reader", READERS)
def test_the_result_is_the_clean_files(reader, vectors):
    command, rows, header = READERS[reader]
    shutil.copy(vectors, "v.bin")
    write("text", as_text(LINES))

    def result(text, setup=""):
        write("my files/a b é", text)
        return shell(f"set -o pipefail; {setup} w2v {command.format(repr('my files/a b é'))}").stdout

    clean = as_text(rows)
    expected = result(clean)
    assert result("\ufeff\r\n" + clean.replace(" ", "\t").replace("\n", "\r\n\r\n").rstrip()) == expected
    assert result(clean.replace("\n", " \r"), LATIN_1) == expected
    if header is not None:
        assert result(unicodedata.normalize("NFD", clean.upper()).replace("_", "＿")) == expected
    if header:
        assert result(as_text([header, *rows])) == expected
    if reader in TABLES:
        assert result("".join(";".join(f'"{field}"' for field in row) + ";\n" for row in rows)) == expected


def test_a_listed_word_matches_exactly_where_case_tells_words_apart():
    w2v.Vectors(["Apple", "PEAR", "apple", "Pear"], [[1], [2], [3], [4]]).save("v.bin")
    with pytest.warns(w2v.W2VWarning, match="'pear'"):
        w2v.convert("v.bin", "out.glove", words=["apple", "pear"])
    assert Path("out.glove").read_text() == "apple 3\n"


def test_a_doubtful_first_row_is_named():
    w2v.Vectors(["word", "a", "b"], [[1], [2], [3]]).save("v.bin")
    result = shell("w2v convert v.bin - --to glove --words -", "word\na\n")
    assert (result.stdout, "line 1: 'word' is read as a word" in result.stderr) == ("word 1\na 2\n", True)
    assert "'a b c' is skipped" in shell("w2v retrofit v.bin -o - --synonyms -", "a b c\na b\n").stderr

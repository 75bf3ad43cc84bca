import json
import pickle
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from gensim.models.phrases import Phrases as PeerPhrases
from hypothesis import given
from hypothesis import strategies as st

import w2v
from helpers import as_text, shell, write
from w2v.corpus.pair_counter import count_keys
from w2v.io.outputs import scratch_file
from w2v.phrases.joining import IdBlock, Joiner, Runs

UNITS = ["new york", "toronto maple leafs", "bank of america", "lord of the rings", *["of", "the"] * 9]


def sentences(count=1500):
    random = np.random.default_rng(0)
    units = UNITS + [f"w{number}" for number in range(150)]
    return [" ".join(random.choice(units, random.integers(9))).split() for _ in range(count)]


LINES = sentences()


def reference(lines, threshold, min_count):
    """The word2phrase rule, as its documentation states it."""
    words = Counter(word for line in lines for word in line)
    pairs = Counter(pair for line in lines for pair in pairwise(line))
    for line in lines:
        joined, at = [], 0
        while at < len(line):
            a, b = [*line[at : at + 2], None][:2]
            joins = b and (pairs[a, b] - min_count) * words.total() / (words[a] * words[b]) > threshold
            joined.append(f"{a}_{b}" if joins else a)
            at += 2 if joins else 1
        yield joined


@pytest.fixture(params=["tiny blocks", "one block"])
def blocks(request, monkeypatch):
    if request.param == "tiny blocks":
        monkeypatch.setattr("w2v.corpus.text.BLOCK_BYTES", 13)
        monkeypatch.setattr("w2v.io.inputs.Source.read.__defaults__", (13,))
        monkeypatch.setattr("w2v.corpus.ids.BLOCK_IDS", 5)
        monkeypatch.setattr("w2v.corpus.pair_counter.BATCH_KEYS", 500)


@pytest.mark.parametrize("thresholds", [[30], [30, 20], [0.5, 0.5, 0.5]])
def test_each_pass_follows_the_rule_and_its_table_repeats_it(thresholds, blocks):
    expected = LINES
    for threshold in thresholds:
        expected = list(reference(expected, threshold, 2))
    w2v.find_phrases(
        write("in", as_text(LINES)), "out", thresholds=thresholds, min_count=2, save_table="table"
    )
    assert Path("out").read_text() == as_text(expected)
    assert len(thresholds) == 1 or "toronto_maple_leafs" in as_text(expected)
    assert list(w2v.Phrases.load("table").sentences("in")) == expected


def test_npmi_with_connectors_agrees_with_gensim(blocks):
    peer = PeerPhrases(LINES, min_count=5, threshold=0.6, scoring="npmi", connector_words={"of", "the"})
    options = {"scoring": "npmi", "thresholds": [0.6], "connectors": ["of", "the"]}
    phrases = w2v.find_phrases(write("in", as_text(LINES)), "out", **options)
    assert (
        Path("out").read_text() == as_text(peer[line] for line in LINES) == as_text(phrases.sentences("in"))
    )
    scores = {"_".join(phrase.words): phrase.score for phrase in phrases.passes[0]}
    assert scores == pytest.approx(peer.export_phrases())
    assert {"bank_of_america", "lord_of_the_rings"} <= set(scores)


@pytest.mark.parametrize("text", ["start x{} end\n", "x{} end </s> start\n"])
def test_pairs_do_not_cross_a_line_end(text):
    path = write("in", "".join(text.format(number) for number in range(100)))
    assert w2v.find_phrases(path, "out", thresholds=[0]).passes == [[]]
    assert Path("out").read_text() == path.read_text()


@given(st.lists(st.lists(st.integers(0, 5) | st.integers(0, 2**64 - 1), max_size=30), max_size=6))
def test_counting_is_exact(blocks):
    with scratch_file() as file:
        parts = count_keys(map(np.uint64, blocks), 3 << 20, lambda *part: zip(*part, strict=True), file, 2)
        assert sorted(entry for part in parts for entry in part) == sorted(
            Counter(k for b in blocks for k in b).items()
        )


def test_an_edited_table():
    rows = [
        "\ufeffw2v-phrases,1,,",
        "lowercase,yes,,",
        "pass,phrase",
        '2,"a_b_c """,,',
        "1,a b",
        "1,a b c,3,9",
    ]
    write("table", "\r\n".join(rows))
    assert shell("w2v phrases - --table table", 'A b c " a b x\n\na\n').stdout == 'a_b_c_" a_b x\n\na\n'


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("w2v-phrases\t3\n", "line 1"),
        ("w2v-phrases\t1\n1\tnew_york\n", "line 2"),
        ("w2v-phrases\t1\na\tb c\n", "line 2"),
    ],
)
def test_a_bad_table_names_the_line(table, message):
    with pytest.raises(w2v.InputError, match=message):
        w2v.Phrases.load(write("table", table))


def test_the_command():
    write("in", as_text(LINES).title())
    write("joining", "of\nthe\n")
    found = shell(
        "xz < in | w2v phrases - --lowercase --connectors joining --threshold 30 --save-table t"
    ).stdout
    assert "bank_of_america" in found
    assert shell("w2v phrases in --table t").stdout == found
    assert "also an input" in shell("w2v phrases in --table t -o t", status=1).stderr
    assert "threshold" in shell("w2v phrases in --scoring npmi --threshold 100", status=2).stderr


def test_a_table_repeats_segmenting_and_language_on_a_table_of_text():
    rows = [{"id": number, "text": f"KIZIL IRMAK, x{number}!"} for number in range(20)]
    write("in.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    options = {"segment": True, "lowercase": True, "language": "tr"}
    found = w2v.find_phrases("in.jsonl", "out", field=["text"], thresholds=[1], save_table="table", **options)
    phrased = Path("out").read_text("utf-8")
    assert phrased == "".join(f"kızıl_ırmak x{number}\n" for number in range(20))
    assert (
        Path("table")
        .read_text("utf-8")
        .startswith("w2v-phrases\t2\nlowercase\tyes\nsegment\tyes\nlanguage\ttr\n")
    )
    assert shell("w2v phrases in.jsonl --field text --table table").stdout == phrased
    assert pickle.loads(pickle.dumps(found)) == found


def test_a_table_without_them_is_version_1_and_in_order():
    found = w2v.find_phrases(LINES, thresholds=[0], connectors=["of"], lowercase=True, save_table="table")
    assert Path("table").read_text().startswith("w2v-phrases\t1\nlowercase\tyes\npass\t")
    [phrases] = found.passes
    assert len({phrase.score for phrase in phrases}) < len(phrases)
    assert phrases == sorted(phrases, key=lambda phrase: (-phrase.score, phrase.words))


@given(
    st.lists(st.lists(st.integers(1, 3), min_size=1, max_size=4).map(tuple), max_size=8),
    st.lists(st.lists(st.integers(0, 4), max_size=9), max_size=5),
)
def test_the_longest_run_is_joined_wherever_blocks_are_cut(runs, blocks):
    blocks = [*blocks, [0]]
    text, expected = tuple(token for block in blocks for token in block), []
    while text:
        run = max((run for run in runs if len(run) > 1 and text[: len(run)] == run), key=len, default=None)
        expected.append(10 + runs.index(run) if run else text[0])
        text = text[len(run) if run else 1 :]
    ids, lengths = np.int32([token for run in runs for token in run]), np.int64([len(run) for run in runs])
    joiner = Joiner(Runs(ids, lengths), np.arange(10, 10 + len(runs), dtype=np.int32))
    joined = joiner(IdBlock(np.int32(block), None) for block in blocks)
    assert [token for block in joined for token in block.ids] == expected

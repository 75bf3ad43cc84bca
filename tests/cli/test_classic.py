"""The C tools' names, against the originals' recorded output."""

import re
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import as_text, shell, topic_lines, unit, write

NUMBER = r"-?\d\.\d{6}"


@pytest.mark.parametrize("tool", ["distance", "word-analogy"])
def test_recorded_queries(tool, recorded):
    expected = (recorded / f"{tool}.stdout").read_text("utf-8")
    for vectors in ("vectors.bin", "vectors.txt"):
        printed = shell(f"{tool} {recorded}/{vectors} < {recorded}/{tool}.stdin").stdout
        assert re.sub(NUMBER, "", printed) == re.sub(NUMBER, "", expected)
        np.testing.assert_allclose(
            *(np.float64(re.findall(NUMBER, text)) for text in (printed, expected)), atol=1e-5
        )


@pytest.mark.parametrize("tool", ["compute-accuracy", "w2v compute-accuracy"])
@pytest.mark.parametrize("threshold", ["", "100"])
def test_recorded_accuracy(tool, threshold, recorded):
    expected = (
        (recorded / f"compute-accuracy{threshold and '-100'}.stdout").read_text().replace("-nan", "0.00")
    )
    expected = expected.replace("(0 / 1)", "(0 / 0)") if threshold else expected
    assert shell(f"{tool} {recorded}/vectors.bin {threshold} < {recorded}/questions.txt").stdout == expected


@pytest.mark.parametrize("threshold", [100, 20])
def test_recorded_phrases(threshold, recorded):
    printed = shell(
        f"ln -s {recorded}/train.txt; word2phrase -train train.txt -output out -threshold {threshold}"
    ).stdout
    assert Path("out").read_bytes() == (recorded / f"phrases-t{threshold}.txt").read_bytes()
    lines = [line.split() for line in Path("train.txt").read_bytes().splitlines()]
    size = len({tuple(line[at : at + n]) for line in lines for at in range(len(line)) for n in (1, 2)})
    assert printed == re.sub(
        r"bigrams\): \d+", f"bigrams): {size}", (recorded / "word2phrase.stdout").read_text()
    )


def test_recorded_training(recorded):
    printed = shell(
        f"ln -s {recorded}/train.txt; word2vec -train train.txt -output v -save-vocab vocab -debug 1"
    ).stdout
    assert printed == (recorded / "word2vec.stdout").read_text()
    assert Path("vocab").read_bytes() == (recorded / "vocab.txt").read_bytes()
    shell(f"w2v convert {recorded}/vectors.bin - --to c-text | cmp - {recorded}/vectors.txt")
    classes = [int(line.split()[1]) for line in (recorded / "classes.txt").read_bytes().splitlines()]
    assert w2v.cluster(w2v.load(recorded / "vectors.bin"), 10).tolist() == classes


@pytest.mark.parametrize("classes", [7, 150, 500])
def test_classes_agree_with_numpy(classes):
    matrix = np.random.default_rng(0).standard_normal((300, 4), np.float32)
    labels = np.arange(300) % classes
    for _ in range(10):
        used = np.unique(labels)
        labels = used[
            np.argmax(matrix @ unit(np.array([matrix[labels == c].sum(axis=0) for c in used])).T, axis=1)
        ]
    assert w2v.cluster(w2v.Vectors(list(map(str, range(300))), matrix), classes).tolist() == labels.tolist()


@pytest.mark.parametrize("tool", ["word2vec", "w2v train"])
def test_classes_follow_the_topics(tool):
    write("corpus", as_text(topic_lines(topics=2)))
    shell(f"{tool} -train corpus -output classes -classes 2 -sample 0 -threads 1")
    rows = Path("classes").read_text().splitlines()
    assert (len(rows), len({row[0] + row[-1] for row in rows[1:]}), len({row[-1] for row in rows[1:]})) == (
        21,
        2,
        2,
    )


def test_bytes_pass_through_and_the_first_flag_wins():
    write("corpus", b"caf\xe9 au lait\n" * 50)
    printed = shell("word2vec -train corpus -output v.bin -size 2 -size 9 -sample 0 -hs 2").stdout
    assert re.search(r"\rAlpha: \d\.\d{6}  Progress: 100.00%  Words/thread/sec: \d+\.\d\dk  $", printed)
    assert re.match(rb"4 2\n</s> (-?0\.\d{6} ){2}\ncaf\xe9 ", Path("v.bin").read_bytes())
    assert "Word: caf\udce9  Position in vocabulary: 1" in shell("distance v.bin", b" caf\xe9 \r\n").stdout
    shell("word2phrase -train corpus -output out -threshold 1")
    assert Path("out").read_bytes() == b" caf\xe9_au lait\n" * 50


def test_queries_that_break_the_originals():
    write("v", f"a 1 0\nb 0 1\nc 1 1\n{'d' * 60} 1 2\n")
    assert shell("distance v", "a " * 151).stdout.count("\t\t") == 40
    assert f"{'d' * 60}\t\t0.80" in shell("word-analogy v", "a b c\n").stdout


@pytest.mark.parametrize("tool", ["word2vec", "word2phrase", "distance", "word-analogy", "compute-accuracy"])
def test_usage(tool):
    assert shell(tool).stdout == shell(f"{tool} --help").stdout != ""


@pytest.mark.parametrize(
    ("line", "message", "status"),
    [
        ("word2vec -train no -output v", "ERROR: training data file not found!", 1),
        ("word2phrase -train no -output v", "ERROR: training data file not found!", 1),
        ("word2vec -train - -read-vocab no", "Vocabulary file not found", 1),
        ("word2vec -train no -size", "Argument missing for -size", 1),
        ("distance no", "Input file not found", 255),
        ("word-analogy no", "Input file not found", 255),
        ("compute-accuracy no", "Input file not found", 255),
    ],
)
def test_messages_and_exit_codes(line, message, status):
    assert shell(line, status=status).stdout.splitlines()[-1] == message


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("corpus.csv", b"a,b c,d\n"),
        ("corpus.jsonl", b'{"text": "a b"}\n'),
        ("corpus", b"%PDF-1.7 \x00\xff\x01 b\n"),
    ],
)
def test_any_bytes_are_text(name, content):
    write(name, content * 50)
    shell(f"word2vec -train {name} -save-vocab vocab")
    assert Path("vocab").read_bytes().split()[2::2] == content.split()
    shell(f"word2phrase -train {name} -output out")
    assert Path("out").read_bytes() == (b" " + content) * 50


def test_word2vec_keeps_the_c_tools_five_epochs_and_its_vocabulary():
    write("corpus", as_text([*topic_lines(lines=100), *[["alone"]] * 5]))
    shell("word2vec -train corpus -output v -size 4 -sample 0 --log log")
    assert len(Path("log").read_text().splitlines()) == 5
    assert "alone" in w2v.load("v")

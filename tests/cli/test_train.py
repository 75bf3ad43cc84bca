import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors

import w2v
from helpers import BIN, SAMPLE, as_text, shell, topic_lines, write
from w2v import kernel


@pytest.fixture(autouse=True)
def corpus(in_empty_folder):
    return write("corpus.txt", as_text(topic_lines(lines=300)))


def test_both_spellings_a_pipe_and_python_agree():
    shell("w2v train corpus.txt -o a.bin --skipgram --size 9 --threads 1 --min-count 2 --hs")
    shell("w2v train -train corpus.txt -output b -cbow 0 -size 9 -binary 1 -threads 1 -min-count 2 -hs 1")
    shell("gzip < corpus.txt | w2v train - -o - -binary 1 -cbow 0 -size 9 -threads 1 -min-count 2 -hs 1 > c")
    w2v.train(topic_lines(lines=300), "d.bin", skipgram=True, size=9, threads=1, min_count=2, hs=True)
    assert len({Path(name).read_bytes() for name in ("a.bin", "b", "c", "d.bin")}) == 1


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.bin.gz", "v.txt.bz2"])
def test_gensim_reads_the_exact_values(name):
    vectors = w2v.train("corpus.txt", name)
    loaded = KeyedVectors.load_word2vec_format(name, binary=".bin" in name)
    assert loaded.index_to_key == list(vectors.words)
    assert loaded.index_to_key[0] == "</s>"
    np.testing.assert_array_equal(loaded.vectors, vectors.matrix)


def test_no_eos_drops_only_the_first_row():
    full, cut = (
        shell(f"w2v train corpus.txt -o - -threads 1 {flag}").stdout.splitlines() for flag in ("", "--no-eos")
    )
    assert (full[0], cut[0], cut[1:]) == ("51 100", "50 100", full[2:])


def test_a_saved_vocabulary_gives_the_same_vectors():
    shell("w2v train corpus.txt -save-vocab vocab.txt")
    train = "w2v train corpus.txt -o - -threads 1"
    assert shell(train).stdout == shell(f"{train} -read-vocab vocab.txt").stdout
    write("few.txt", "0_1 9\nunseen 7\n0_2 10\n")
    result = shell("w2v train corpus.txt -o - -read-vocab few.txt -sample 0")
    assert [row.split()[0] for row in result.stdout.splitlines()[1:]] == ["</s>", "0_2", "0_1"]
    assert "'unseen'" in result.stderr


def test_the_vocabulary_is_the_c_tools(recorded):
    shell(f"w2v train {recorded}/train.txt -save-vocab - | cmp - {recorded}/vocab.txt")


def test_what_each_level_prints():
    quiet, summary, full = (shell(f"w2v train corpus.txt -o v -iter 5 -debug {level}") for level in range(3))
    assert quiet.stdout == quiet.stderr == full.stdout == ""
    assert summary.stderr.startswith("Read 3,000 tokens, kept 3,000; vocabulary 50 words;")
    assert full.stderr.count("loss") == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "-save-vocab"),
        ("-ouput x", "'-output'"),
        ("-o v -size 0", "size must be"),
        ("-o v -size abc", "abc"),
        ("-o v -size -threads 1", "-threads"),
        ("-o v -threads 0", "threads must be"),
        ("-o v -negative 0", "nothing to learn"),
        ("-o v -iter 0", "--epochs must be"),
        ("-o v -window 0", "window must be"),
        ("-o v -alpha nan", "alpha must be"),
        ("-o v -cbow 1 --skipgram", "contradicts"),
        ("-o v --encoding klingon", "klingon"),
    ],
)
def test_wrong_usage(arguments, message):
    assert message in shell(f"w2v train corpus.txt {arguments}", status=2).stderr
    assert not Path("v").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("w2v train missing.txt -o v", "cannot read missing.txt"),
        ("w2v train corpus.txt -o v -read-vocab missing", "cannot read missing"),
        ("mkdir empty; w2v train empty -o v", "no files"),
        ("echo | w2v train - -o v", "0 tokens"),
        ("w2v train corpus.txt -o no/v", "does not exist"),
        ("w2v train corpus.txt -o corpus.txt", "also an input"),
        ("w2v train - -o corpus.txt < corpus.txt", "also an input"),
        ("w2v train corpus.txt -o v --temp-dir no", "temporary file in no"),
        ("w2v train corpus.txt -o v -alpha 100 -sample 0", "diverged"),
        ("ulimit -f 20; w2v train corpus.txt -o v", "cannot write v"),
        ("ulimit -f 1; w2v train corpus.txt -o v", "cannot write a temporary file"),
    ],
)
def test_a_failure_is_one_line_and_loses_nothing(line, message, corpus):
    before = write("v", "old").read_text(), corpus.read_text()
    [error] = shell(f"{line} -q", status=1).stderr.splitlines()
    assert message in error
    assert (Path("v").read_text(), corpus.read_text()) == before
    assert not list(Path().glob(".*"))


@pytest.mark.posix("it needs a pseudo-terminal")
def test_binary_is_not_written_to_a_terminal():
    ours, theirs = os.openpty()
    command = [BIN / "w2v", "train", "corpus.txt", "-o", "-", "-binary", "1"]
    result = subprocess.run(command, stdout=theirs, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(ours), os.close(theirs)
    assert (result.returncode, "terminal" in result.stderr) == (2, True)


def test_a_closed_pipe_is_silent():
    assert shell("w2v train corpus.txt -o - -size 3000 -q | head -n 1").stderr == ""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.posix("on Windows one process cannot send these signals to another")
def test_a_signal_ends_training(number):
    command = [BIN / "w2v", "train", SAMPLE, "-o", "v", "-iter", "100000"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as process:
        process.stderr.readline()
        process.send_signal(number)
        assert process.wait(30) == 128 + number
    assert not Path("v").exists()


def test_version_names_the_kernel():
    assert f"kernel: {kernel.USABLE[0]}" in shell("W2V_KERNEL= w2v --version").stdout
    assert f"kernel: {kernel.USABLE[-1]}" in shell(f"W2V_KERNEL={kernel.USABLE[-1]} w2v --version").stdout
    assert "runs only" in shell("W2V_KERNEL=mmx w2v --version", status=2).stderr

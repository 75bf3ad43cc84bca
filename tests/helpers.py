import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

import w2v
from w2v.corpus.prepare import prepare
from w2v.corpus.text import Text
from w2v.engine.executors import Hogwild
from w2v.events import ignore
from w2v.models.word2vec.build import build
from w2v.models.word2vec.model import Model

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "data" / "sample.txt.xz"
BIN = Path(sysconfig.get_path("scripts"))

LOSSES = {
    "ns": {},
    "hs": {"hs": True, "negative": 0},
    "both": {"hs": True},
    "nce": {"loss": "nce"},
    "hinge": {"loss": "hinge", "negative": 7},  # more than one run of the kernel
}
MODES = {
    f"{architecture}-{loss}": {"skipgram": architecture == "skipgram", **options}
    for architecture in ("cbow", "skipgram")
    for loss, options in LOSSES.items()
}


def shell(line, stdin=b"", status=0):
    """Runs a command line as a user would. Bytes outside UTF-8 come back as surrogates."""
    stdin = stdin.encode() if isinstance(stdin, str) else stdin
    if sys.platform == "win32":
        result = run_without_bash(line, stdin)
    else:
        result = subprocess.run(
            ["bash", "-c", f'PATH="{BIN}:$PATH"; {line}'], input=stdin, capture_output=True, timeout=120
        )
    result.stdout, result.stderr = (
        data.decode("utf-8", "surrogateescape") for data in (result.stdout, result.stderr)
    )
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def run_without_bash(line, stdin):
    """Knows our own commands, and ; | < > between them. Any other line skips the test."""
    words = shlex.shlex(line, posix=True, punctuation_chars=";|<>")
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    stages = [([], {})]  # a command's arguments, and its signs with their files
    for word in words:
        arguments, signs = stages[-1]
        if word in ("<", ">"):
            signs[word] = next(words).replace("/dev/null", os.devnull)
        elif word in (";", "|"):
            signs[word] = True
            stages.append(([], {}))
        else:
            arguments.append(word)
    programs = [shutil.which(arguments[0], path=BIN) for arguments, _ in stages]
    if None in programs or re.search(r"[$&]|>>|\d>|<[(<]", re.sub("'.*?'", "", line)):
        pytest.skip("the command line needs a Unix shell")

    stdout = stderr = b""
    for program, (arguments, signs) in zip(programs, stages, strict=True):
        with ExitStack() as stack:
            source = (
                {"stdin": stack.enter_context(Path(signs["<"]).open())} if "<" in signs else {"input": stdin}
            )
            sink = stack.enter_context(Path(signs[">"]).open("w")) if ">" in signs else subprocess.PIPE
            command = [program, *arguments[1:]]
            result = subprocess.run(command, **source, stdout=sink, stderr=subprocess.PIPE, timeout=120)
        stdin = result.stdout if "|" in signs else b""
        stdout += b"" if "|" in signs else result.stdout or b""
        stderr += result.stderr
    return subprocess.CompletedProcess(line, result.returncode, stdout, stderr)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def topic_lines(topics=5, words=10, lines=2000, length=10):
    """Each line draws its words from one topic. The word "3_7" belongs to topic 3."""
    random = np.random.default_rng(0)
    return [
        [f"{topic}_{word}" for word in random.integers(words, size=length)]
        for topic in random.integers(topics, size=lines)
    ]


def as_text(lines):
    return "".join(" ".join(line) + "\n" for line in lines)


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=-1, keepdims=True)


def purity(vectors):
    """The share of topic words whose nearest word has the same topic."""
    rows = [row for row, word in enumerate(vectors.words) if "_" in word]
    topics = np.array([vectors.words[row].split("_")[0] for row in rows])
    cosines = unit(vectors.matrix[rows]) @ unit(vectors.matrix[rows]).T
    np.fill_diagonal(cosines, -2)
    return np.mean(topics[cosines.argmax(axis=1)] == topics)


def prepared(corpus, **options):
    settings = w2v.Settings(**{"min_count": 1} | options)

    def choose(found):
        return found.most_frequent(settings.min_count, settings.max_vocab)

    return prepare(Text(corpus, settings), tempfile.TemporaryFile(), choose, ignore)


def eager(executor):
    """The executor with all the workers that are asked for, even in a short run."""
    return type(executor.__name__, (executor,), {"fewest_merges": 5})


def started(corpus, settings, executor=Hogwild):
    model = Model(corpus, settings)
    schedule, make_worker = build(model, corpus)
    return model, executor(make_worker, schedule, settings.threads)

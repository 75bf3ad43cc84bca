"""What a command does alike on every system, where Windows by itself would differ."""

import json
import locale
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import as_text, shell, topic_lines, write

WORDS = ["*", "$PATH", "%PATH%", "~", "東京", "naïve", "v.*"]
STOPPED = """
import signal, sys
from w2v.cli import main, progress
from w2v.events import Training

number = int(sys.argv.pop(1))
signal.signal(signal.SIGINT, signal.default_int_handler)

def stop_once(_, event):
    if isinstance(event, Training):
        progress.Reporter.__call__ = lambda *_: None
        signal.raise_signal(number)

progress.Reporter.__call__ = stop_once
main()
"""


@pytest.fixture
def vectors(in_empty_folder):
    [value] = struct.unpack("f", b"\r\n\x1a?")  # text mode would change CR LF, and stop at Ctrl-Z
    w2v.Vectors(WORDS, [[row, value] for row in range(len(WORDS))]).save("v.bin")


def test_words_are_neither_patterns_nor_variables_and_come_out_as_utf8(vectors):
    result = shell(f"w2v distance v.bin --json {' '.join(map(repr, WORDS))} '大阪'", status=1)
    assert [json.loads(line)["query"] for line in result.stdout.splitlines()] == WORDS
    assert "大阪" in result.stderr and "\r" not in result.stdout + result.stderr


def test_pipes_carry_any_bytes(vectors):
    shell("w2v convert - - --to binary < v.bin | w2v convert - - --to binary > copy.bin")
    assert Path("copy.bin").read_bytes() == Path("v.bin").read_bytes()


def test_wildcards_and_names_outside_ascii():
    for name in ("тексты/b [1].txt", "тексты/a.txt", "тексты/c.md"):
        write(name, f"{Path(name).name[0]} x\n")
    shell("w2v train тексты/*.txt --min-count 1 --save-vocab 語彙.txt")
    assert Path("語彙.txt").read_bytes() == b"</s> 2\nx 2\na 1\nb 1\n"


def test_the_null_device_is_no_terminal_and_no_file(vectors):
    shell(f"w2v convert v.bin {os.devnull} --to binary; w2v convert v.bin - --to binary > /dev/null")
    assert shell("w2v distance v.bin < /dev/null").stderr == ""
    assert os.listdir() == ["v.bin"]  # noqa: PTH208


def test_redirecting_does_not_hide_that_an_output_is_an_input():
    write("text", "a b\n")
    assert "also an input" in shell("w2v train - -o text < text", status=1).stderr


@pytest.mark.parametrize("command", ["distance v.bin --all", "convert v.bin - --to binary", "--version"])
def test_a_closed_pipe_ends_a_command_silently(vectors, command):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "w2v", *command.split()]
    result = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, timeout=60)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(
    "name", ["SIGINT", pytest.param("SIGBREAK", marks=pytest.mark.windows("Ctrl-Break is its own"))]
)
def test_a_stopped_run_resumes_to_the_same_vectors(name):
    write("text", as_text(topic_lines()))
    number, train = getattr(signal, name), "train text --deterministic --iter 3 --size 8 -q"
    arguments = [sys.executable, "-c", STOPPED, str(int(number)), *f"{train} -o a --checkpoint state".split()]
    assert subprocess.run(arguments, capture_output=True, timeout=60).returncode == 128 + number
    assert sorted(path.name for path in Path().iterdir()) == ["state", "text"]
    shell(f"w2v {train} -o a --checkpoint state --resume; w2v {train} -o b")
    assert Path("a").read_bytes() == Path("b").read_bytes()


@pytest.mark.windows("elsewhere a locale with a decimal comma must be compiled first, as another test does")
def test_a_host_programs_decimal_comma_changes_no_file():
    rows, earlier = np.float32([[1.5e-30, 2.5e15]]), locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "de-DE")
    try:
        w2v.Vectors(["a"], rows).save("v.txt")
        np.testing.assert_array_equal(w2v.load("v.txt").matrix, rows)
        assert locale.localeconv()["decimal_point"] == ","
    finally:
        locale.setlocale(locale.LC_NUMERIC, earlier)
    assert b"," not in Path("v.txt").read_bytes()

"""A full disk, a closed pipe and signals, in each phase of each long command."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import w2v
from helpers import as_text, shell, topic_lines, write

COMMANDS = {  # and the phases of each: an event that it reports, or the writing of its output
    "train text -o out.bin --iter 2": ["Reading", "Training", "writing"],
    "train text --iter 2 --subwords --buckets 999 --save-model out.bin": ["writing"],
    "glove text -o out.bin --memory 1M --iter 2": ["Reading", "Working", "Training", "writing"],
    "lsa text -o out.bin --size 40": ["Working", "writing"],
    "lsa text -o out.bin --size 40 --window 2 --memory 1M": ["Working"],
    "phrases text -o out.bin": ["Reading", "PhrasesFound", "writing"],
    "retrofit ../v.bin -o out.bin --lexicon text": ["writing"],
    "convert ../v.bin -o out.bin": ["writing"],
    "translate ../v.bin ../v.bin --identical --save-map out.bin": ["writing"],
}
SIGNALLED = """
import os, signal, sys
from w2v.cli import main, progress

phase, number = sys.argv.pop(1), int(sys.argv.pop(1))
signal.signal(signal.SIGINT, signal.default_int_handler)
progress.Reporter.__call__ = lambda _, event: type(event).__name__ == phase and signal.raise_signal(number)
os.fsync = lambda _: signal.raise_signal(number)
main()
"""


@pytest.fixture(autouse=True)
def folder(monkeypatch, in_empty_folder):
    """It is also the folder for temporary files, so that any that stay are seen."""
    w2v.train(topic_lines(lines=100), "v.bin", epochs=1)
    write("work/text", as_text(topic_lines(lines=7000)))
    monkeypatch.chdir("work")
    monkeypatch.setenv("TMPDIR", str(Path.cwd()))
    write("out.bin", "old")


def names():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize(
    ("command", "phase"), [(line, phase) for line in COMMANDS for phase in COMMANDS[line]]
)
def test_a_signal(command, phase, number):
    arguments = [sys.executable, "-c", SIGNALLED, phase, str(int(number)), *command.split()]
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
    assert result.returncode == (130 if number == signal.SIGINT else -number)
    assert "Traceback" not in result.stderr
    assert Path("out.bin").read_bytes() == b"old"
    if number == signal.SIGKILL and phase == "writing":
        assert ".out.bin.partial" in names()
        shell(f"w2v {command}")
    assert names() == ["out.bin", "text"]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_disk_that_fills_at_any_point(command):
    for kilobytes in (4, 310, 400):  # in the first file, or after the text's ids
        result = shell(f"ulimit -f {kilobytes}; w2v {command} || echo failed")
        assert kilobytes > 4 or result.stdout == "failed\n"
        if result.stdout == "failed\n":
            assert result.stderr.splitlines()[-1].startswith("Error: cannot write")
            assert Path("out.bin").read_bytes() == b"old"
        assert names() == ["out.bin", "text"]
        write("out.bin", "old")


@pytest.mark.hardware
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_disk_under_the_output(command):
    assert "No space left" in shell(f"w2v {command.replace('out.bin', '-')} > /dev/full", status=1).stderr


@pytest.mark.parametrize("command", [*COMMANDS, "distance ../v.bin --all", "info ../v.bin"])
def test_a_closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "w2v", *command.replace("out.bin", "-").split()]
    result = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(writer)
    assert (result.returncode, "Error" in result.stderr) == (141, False)
    assert names() == ["out.bin", "text"]

"""Signals and a lack of memory end a command with one line, or with nothing."""

import errno
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest

import w2v
from helpers import as_text, topic_lines, write
from w2v.cli.endings import endings

CONTROL_C_EXIT = 0xC000013A  # the status on Windows
INTERRUPTED_IMPORT = """
import signal, sys

def interrupt(event, arguments):
    if event == "import" and arguments[0].endswith(module):
        signal.raise_signal(signal.SIGINT)

module = sys.argv.pop(1)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
from w2v.cli import main
main()
"""
HUNG_UP = """
import signal, sys
from w2v.cli import main, progress

signal.signal(signal.SIGHUP, getattr(signal, sys.argv.pop(1)))
progress.Reporter.__call__ = lambda _, event: type(event).__name__ == "Training" and signal.raise_signal(1)
main()
"""
BUSY = """
import signal, time
from w2v import parallel
from w2v.cli import main
from w2v.models.lda.inference import Inference

def infer(*_):
    time.sleep(0.05)  # until the main thread waits
    signal.raise_signal(signal.SIGINT)
    time.sleep(600)

signal.signal(signal.SIGINT, signal.default_int_handler)
Inference.infer, parallel.visible_cores = infer, lambda: 2
main()
"""


def run(script, command):
    return subprocess.run([sys.executable, "-c", script, *command.split()], capture_output=True, timeout=60)


@pytest.mark.parametrize("module", ["click", "w2v.cli.options", "_multiarray_umath"])
def test_ctrl_c_during_start_up(module):
    write("v.txt", "a 1 2\n")
    result = run(INTERRUPTED_IMPORT, f"{module} info v.txt")
    assert (result.returncode in (130, -signal.SIGINT, CONTROL_C_EXIT), result.stderr) == (True, b"")


@pytest.mark.posix("Windows has no SIGHUP")
@pytest.mark.parametrize(("handler", "status"), [("SIG_DFL", 129), ("SIG_IGN", 0)])
def test_a_hang_up_saves_a_checkpoint_and_nohup_ignores_it(handler, status):
    write("text", as_text(topic_lines()))
    result = run(HUNG_UP, f"{handler} train text -o out.bin --checkpoint state --iter 3")
    assert (result.returncode, Path("state").exists(), Path("out.bin").exists()) == (status, True, not status)


@pytest.mark.parametrize(
    "error",
    [
        MemoryError(),
        OSError(errno.ENOMEM, "Cannot allocate memory"),
        RuntimeError("can't start new thread"),
        ImportError("_sparsetools.so: failed to map segment from shared object"),
    ],
)
def test_a_lack_of_memory(error):
    with pytest.raises(click.ClickException, match="out of memory"), endings():
        raise ImportError("the installation is broken") from error


def test_ctrl_c_does_not_wait_for_a_long_piece_of_work():
    w2v.lda(write("text", as_text(topic_lines(lines=50))), save_model="model", epochs=1)
    result = run(BUSY, "embed model text -o out.bin --threads 2")
    assert (result.returncode, result.stderr) == (130, b"")
    assert sorted(path.name for path in Path().iterdir()) == ["model", "text"]


def test_a_bug_keeps_its_traceback():
    with pytest.raises(RuntimeError), endings():
        raise RuntimeError("a bug")

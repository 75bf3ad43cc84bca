"""A full disk, a closed pipe and signals, in each phase of each long command."""

import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import w2v
from helpers import as_text, shell, topic_lines, write

ONE_OUTPUT = {  # and the phases of each: an event that it reports, or the writing of its output
    "train text -o out.bin --iter 2": ["Reading", "Training", "writing"],
    "train text --iter 2 --subwords --buckets 999 --save-model out.bin": ["writing"],
    "glove text -o out.bin --memory 1M --iter 2": ["Reading", "Working", "Training", "writing"],
    "lsa text -o out.bin --size 40": ["Working", "writing"],
    "lsa text -o out.bin --size 40 --window 2 --memory 1M": ["Working"],
    "phrases text -o out.bin": ["Reading", "PhrasesFound", "writing"],
    "retrofit ../v.bin -o out.bin --lexicon text": ["writing"],
    "convert ../v.bin -o out.bin": ["writing"],
    "translate ../v.bin ../v.bin --identical --save-map out.bin": ["writing"],
    "embed ../v.bin text -o out.bin": ["writing"],
}
DISTILL = "distill ../encoder text -o out.bin"
COMMANDS = ONE_OUTPUT | {  # with several outputs, or with one that cannot go to stdout
    "lsa text --size 4 -o out.bin --save-documents out.txt --save-model out.npz": ["writing"],
    "doc2vec text --size 8 --iter 1 -o out.bin --save-model out.npz": ["Training", "writing"],
    "lda text --topics 2 --iter 1 -o out.bin --save-documents out.txt": ["Working", "writing"],
    "lm text --size 32 --iter 1 -o out.bin --save-model out.npz": ["Training", "writing"],
    "bias ../v.bin --axis ../pairs --remove -o out.bin": ["writing"],
    "plot ../v.bin 0_1 0_2 -o out.png": ["writing"],
    "compare ../v.bin ../v.bin 0_1 --plot out.png": ["writing"],
    DISTILL: ["Working", "writing"],
}
PRINTING = [
    *(command.replace("out.bin", "-") for command in ONE_OUTPUT),
    "distance ../v.bin --all",
    "info ../v.bin",
    "score ../lm.npz text",
    "search ../v.bin text 0_1",
    "similarity ../v.bin ../pairs",
    "recommend ../v.bin text",
]
# The signal comes at an event, or else when the last output has been written and none is yet in place.
SIGKILL = 9  # on Windows `signal` lacks the name
SIGNALLED = """
import os, signal, sys
from w2v.cli import main, progress

phase, number, outputs = sys.argv.pop(1), int(sys.argv.pop(1)), int(sys.argv.pop(1))
signal.signal(signal.SIGINT, signal.default_int_handler)
progress.Reporter.__call__ = lambda _, event: type(event).__name__ == phase and signal.raise_signal(number)
left = iter(range(outputs - 1))
os.fsync = lambda _: next(left, None) is None and signal.raise_signal(number)
main()
"""


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    w2v.train(topic_lines(lines=100), folder / "v.bin", epochs=1)
    w2v.lm(topic_lines(lines=100), save_model=folder / "lm.npz", size=4, epochs=1)
    write(folder / "pairs", "0_1 1_1\n")
    write(folder / "work" / "text", as_text(topic_lines(lines=7000)))
    return folder


@pytest.fixture(autouse=True)
def folder(inputs, monkeypatch, in_empty_folder):
    """It is also the folder for temporary files, so that any that stay are seen."""
    shutil.copytree(inputs, ".", dirs_exist_ok=True)
    monkeypatch.chdir("work")
    monkeypatch.setenv("TMPDIR", str(Path.cwd()))
    monkeypatch.setenv("TORCHINDUCTOR_CACHE_DIR", str(Path.cwd().parent))  # PyTorch makes it as it loads


def tiny_encoder(folder):
    import transformers

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"a0123456789"]
    config = transformers.BertConfig(
        vocab_size=len(pieces), hidden_size=32, num_hidden_layers=1, num_attention_heads=2
    )
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer({piece: row for row, piece in enumerate(pieces)}).save_pretrained(folder)


def prepared(command):
    """Puts an old file in the place of each output, and returns their names."""
    if command == DISTILL:
        tiny_encoder("../encoder")
    outputs = re.findall(r"out\.\w+", command)
    for name in outputs:
        write(name, "old")
    return outputs


def old(outputs):
    return [name for name in outputs if Path(name).read_bytes() == b"old"]


def others(outputs):
    return sorted({path.name for path in Path().iterdir()} - {"text", *outputs})


def marked(command, *values):
    return pytest.param(command, *values, marks=[pytest.mark.heavy] if command == DISTILL else [])


@pytest.mark.parametrize("number", [signal.SIGINT, pytest.param(SIGKILL, marks=pytest.mark.posix("SIGKILL"))])
@pytest.mark.parametrize(
    ("command", "phase"), [marked(line, phase) for line in COMMANDS for phase in COMMANDS[line]]
)
def test_a_signal(command, phase, number):
    outputs = prepared(command)
    arguments = [
        sys.executable,
        "-c",
        SIGNALLED,
        phase,
        str(int(number)),
        str(len(outputs)),
        *command.split(),
    ]
    result = subprocess.run(arguments, capture_output=True, text=True, timeout=60)
    assert result.returncode == (130 if number == signal.SIGINT else -number)
    assert "Traceback" not in result.stderr
    assert old(outputs) == outputs
    if number == SIGKILL and phase == "writing":
        assert others(outputs) == sorted(f".{name}.partial" for name in outputs)
        shell(f"w2v {command}")
        assert old(outputs) == []
    assert others(outputs) == []


@pytest.mark.parametrize("command", [marked(command) for command in COMMANDS])
def test_a_disk_that_fills_at_any_point(command):
    outputs = prepared(command)
    for kilobytes in (4, 310, 400):  # in the first file, or after the text's ids
        result = shell(f"ulimit -f {kilobytes}; w2v {command} || echo failed")
        assert others(outputs) == []
        if result.stdout != "failed\n":
            assert (kilobytes > 4, old(outputs)) == (True, [])
            break
        assert result.stderr.splitlines()[-1].startswith("Error: cannot write")
        assert old(outputs) == outputs


@pytest.mark.posix("Windows has no device that is always full")
@pytest.mark.hardware
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("command", PRINTING)
def test_a_full_disk_under_the_output(command):
    assert "No space left" in shell(f"w2v {command} > /dev/full", status=1).stderr


@pytest.mark.parametrize("command", PRINTING)
def test_a_closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "w2v", *command.split()]
    result = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(writer)
    assert (result.returncode, "Error" in result.stderr) == (141, False)
    assert others([]) == []

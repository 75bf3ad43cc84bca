"""Runs command lines in turn, and measures each whole process."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
BIN = Path(sys.executable).parent
C_TOOLS = Path(sys.prefix).with_name(".venv-c-tools")  # an environment of their own: their names are ours too

PRELUDE = f"""set -eo pipefail; PATH="{BIN}:$PATH"; C="{C_TOOLS}/bin"
peer() {{ python -m bench.peers "$@"; }}
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    stdout: str


def run(line: str) -> Run:
    """A child starts with its parent's peak memory, so this process keeps NumPy and the peers out."""
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        started = time.perf_counter()
        process = subprocess.Popen(
            ["bash", "-c", PRELUDE + line], stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        stdout.seek(0), stderr.seek(0)
        if status:
            raise click.ClickException(f"`{line}` failed: {stderr.read()[-2000:]}")
        return Run(seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)), stdout.read())


def install_c_tools() -> None:
    if not (C_TOOLS / "bin" / "word2vec").exists():
        subprocess.run([sys.executable, "-m", "venv", C_TOOLS], check=True)
        for packages in (["setuptools", "wheel"], ["word2vec==0.11.1"]):
            subprocess.run([C_TOOLS / "bin" / "pip", "install", "--quiet", *packages], check=True)

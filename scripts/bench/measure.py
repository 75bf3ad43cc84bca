"""Runs commands in turn, and measures each whole process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
W2V = Path(sys.executable).with_name("w2v")


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    stdout: str


def run(*command: object, stdin: Path | None = None) -> Run:
    """A child starts with its parent's peak memory, so this process keeps NumPy and the peers out."""
    with tempfile.TemporaryFile("w+") as stdout, (stdin or Path(os.devnull)).open() as source:
        started = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdin=source, stdout=stdout)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if status:
            raise click.ClickException(f"{command} failed")
        stdout.seek(0)
        return Run(seconds, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10)), stdout.read())


def peer(job: str, *arguments: object) -> Run:
    """Runs a function of peers.py in a process of its own."""
    return run(sys.executable, "-m", "bench.peers", job, *arguments)


def c_tool(name: str) -> Path:
    """One of the original programs. They get an environment of their own, as their names are ours too."""
    folder = Path(sys.prefix).with_name(".venv-c-tools")
    if not (folder / "bin" / name).exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        for packages in (["setuptools", "wheel"], ["word2vec==0.11.1"]):
            subprocess.run([folder / "bin" / "pip", "install", "--quiet", *packages], check=True)
    return folder / "bin" / name


def alternate(rounds: int, *sides: Callable[[], Run]) -> list[list[Run]]:
    """Each side's runs."""
    return [list(runs) for runs in zip(*([side() for side in sides] for _ in range(rounds)), strict=True)]


def compare(name: str, ours: Sequence[Run], theirs: Sequence[Run], peer_name: str, note: str = "") -> None:
    """Prints medians, and the ratio of each pair of runs."""

    def figures(runs: Sequence[Run]) -> str:
        return f"{median(r.seconds for r in runs):.2f} s, {max(r.megabytes for r in runs):.0f} MB"

    ratios = [their.seconds / our.seconds for our, their in zip(ours, theirs, strict=True)]
    spread = f" ({min(ratios):.3g} to {max(ratios):.3g})" * (len(ratios) > 1)
    click.echo(
        f"{name}: {median(ratios):.3g}x{spread}; w2v {figures(ours)}; {peer_name} {figures(theirs)}; {note}"
    )

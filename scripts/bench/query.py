"""Queries, the analogy test and conversion, beside gensim and NumPy."""

import re
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from bench.measure import FILE, W2V, Run, alternate, compare, peer, run


@click.command()
@click.argument("vectors", type=FILE)
@click.argument("questions", type=FILE)
@click.option("--rounds", default=3)
def query(vectors: Path, questions: Path, rounds: int) -> None:
    """Time the commands that read vectors: on VECTORS, a .bin file, and on large random files."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, count, size in (("large.bin", 1_000_000, 300), ("large.txt", 128_000, 100)):
            path = folder / file
            peer("random_vectors", path, count, size)
            ours, theirs = alternate(
                rounds, partial(run, W2V, "distance", path, "word7"), partial(peer, "distance", path, "word7")
            )
            note = f"same words: {_answers(ours[0]) == _answers(theirs[0])}"
            compare(f"first answer, {file}, {path.stat().st_size / 1e6:.0f} MB", ours, theirs, "gensim", note)
            path.unlink()

        ours, theirs = alternate(
            rounds,
            partial(run, W2V, "compute-accuracy", vectors, 30_000, stdin=questions),
            partial(peer, "accuracy", vectors, questions),
        )
        score = re.findall(r"Total accuracy: (\S+)", ours[0].stdout)[-1]
        compare(
            "compute-accuracy", ours, theirs, "gensim", f"{score}% against {float(theirs[0].stdout):.2f}%"
        )

        ours, theirs = alternate(
            rounds, partial(run, W2V, "distance", vectors, "--all"), partial(peer, "product", vectors)
        )
        compare(
            "distance --all", ours, [replace(r, seconds=float(r.stdout)) for r in theirs], "the bare product"
        )

        for source, target in ((vectors, "out.txt"), (folder / "out.txt", "out.bin")):
            ours, theirs = alternate(
                rounds,
                partial(run, W2V, "convert", source, folder / target),
                partial(peer, "convert", source, folder / f"peer-{target}"),
            )
            compare(f"convert to {target}", ours, theirs, "gensim")


def _answers(result: Run) -> list[str]:
    return [line.split("\t")[1] for line in result.stdout.splitlines()]

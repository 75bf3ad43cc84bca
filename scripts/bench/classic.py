"""Phrases and word classes, beside the C tools."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from bench.measure import FILE, W2V, alternate, c_tool, compare, peer, run


@click.command()
@click.argument("corpus", type=FILE)
@click.option("--rounds", default=3)
def phrases(corpus: Path, rounds: int) -> None:
    """Join the phrases of CORPUS beside word2phrase."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "ours"), Path(folder, "theirs")
        ours, theirs = alternate(
            rounds,
            partial(run, W2V, "phrases", corpus, "-o", outputs[0], "-q"),
            partial(run, c_tool("word2phrase"), "-train", corpus, "-output", outputs[1], "-debug", 0),
        )
        with outputs[0].open("rb") as first, outputs[1].open("rb") as second:
            differing = [a.split() != b.split() for a, b in zip(first, second, strict=False)]
        compare(
            "phrases", ours, theirs, "word2phrase", f"{sum(differing):,} of {len(differing):,} lines differ"
        )


@click.command()
@click.argument("corpus", type=FILE)
@click.option("--classes", "count", default=500)
@click.option("--size", default=200)
@click.option("--rounds", default=3)
def classes(corpus: Path, count: int, size: int, rounds: int) -> None:
    """Cluster the words of CORPUS beside word2vec.

    The C tool always trains first, on a few lines here. Its time is what it takes beyond one class.
    """
    with tempfile.TemporaryDirectory() as folder:
        vectors, vocabulary, few, output = (Path(folder, name) for name in ("v.bin", "vocab", "few", "out"))
        run(W2V, "train", corpus, "-o", vectors, "-save-vocab", vocabulary, "-size", size, "-q")
        with corpus.open("rb") as text:
            few.write_bytes(text.read(1 << 22))
        flags = f"-size {size} -iter 1 -window 1 -negative 1 -threads 2 -debug 0".split()
        train = partial(
            run, c_tool("word2vec"), "-train", few, "-read-vocab", vocabulary, "-output", output, *flags
        )
        ours, many, one = alternate(
            rounds,
            partial(peer, "cluster", vectors, count),
            partial(train, "-classes", count),
            partial(train, "-classes", 1),
        )
        theirs = [replace(a, seconds=a.seconds - b.seconds) for a, b in zip(many, one, strict=True)]
        compare("classes", [replace(r, seconds=float(r.stdout)) for r in ours], theirs, "word2vec")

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
def classes(corpus: Path, count: int, size: int) -> None:
    """Cluster the words of CORPUS beside word2vec.

    The C tool always trains first, so its time is that of a minimal run with classes less one without.
    """
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.bin")
        flags = f"-size {size} -iter 1 -window 1 -negative 1 -threads 2 -binary 1 -debug 0".split()
        train = partial(run, c_tool("word2vec"), "-train", corpus, "-output", output, *flags)
        with_classes, without = train("-classes", count), train()
        theirs = replace(with_classes, seconds=with_classes.seconds - without.seconds)
        compare("classes", [peer("cluster", output, count)], [theirs], "word2vec")

"""Accuracy with more workers than this machine has cores."""

import tempfile
from pathlib import Path
from statistics import mean

import click

from bench.measure import FILE, peer
from bench.train import MODES, mode_option


@click.command()
@click.argument("corpus", type=FILE)
@click.argument("questions", type=FILE)
@mode_option
@click.option("--workers", "counts", type=int, multiple=True, default=[1, 8, 32, 64])
@click.option("--sample", default=1e-3)
@click.option("--deterministic", is_flag=True, help="Score that mode, with its real threads.")
@click.option("--seeds", default=1)
def workers(
    corpus: Path,
    questions: Path,
    modes: list[str],
    counts: list[int],
    sample: float,
    deterministic: bool,
    seeds: int,
) -> None:
    """Score workers that take one chunk each in turn, as if each had a core."""
    from unittest.mock import patch

    import w2v
    from bench.turns import InTurn

    def score(mode: str, count: int, seed: int) -> float:
        settings = dict(zip(("skipgram", "hs", "negative"), MODES[mode], strict=True))
        with tempfile.TemporaryDirectory() as folder, patch("w2v.training.assembly.Crew", InTurn):
            output = Path(folder, "vectors.bin")
            w2v.train(
                corpus,
                output,
                threads=count,
                sample=sample,
                seed=seed,
                deterministic=deterministic,
                **settings,
            )
            return float(peer("accuracy", output, questions).stdout)

    for mode in modes:
        means = {count: mean(score(mode, count, seed + 1) for seed in range(seeds)) for count in counts}
        click.echo(f"{mode}: " + "; ".join(f"{count} workers {value:.1f}%" for count, value in means.items()))

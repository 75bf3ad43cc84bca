"""What threads do to speed and accuracy."""

import tempfile
from pathlib import Path
from statistics import mean, median

import click

from bench.measure import FILE, run

MODES = {
    "skipgram-ns": {"skipgram": True},
    "cbow-ns": {},
    "skipgram-hs": {"skipgram": True, "hs": True, "negative": 0},
    "cbow-hs": {"hs": True, "negative": 0},
    "skipgram-subwords": {"skipgram": True, "subwords": True},
    "cbow-subwords": {"subwords": True},
    "fast": {"preset": "fast"},
    "best": {"preset": "best"},
}
mode_option = click.option("--mode", "modes", type=click.Choice(MODES), multiple=True, default=list(MODES))


@click.command()
@click.argument("corpus", type=FILE)
@mode_option
@click.option("--rounds", default=3)
@click.option("--threads", "count", default=2)
def threads(corpus: Path, modes: list[str], rounds: int, count: int) -> None:
    """Train on CORPUS beside w2v itself: with one thread, and in the deterministic mode."""
    for mode in modes:
        sides = [{"threads": count}, {"threads": 1}, {"threads": count, "deterministic": True}]
        lines = [
            f'python -c "import w2v; w2v.train({str(corpus)!r}, **{MODES[mode] | side})"' for side in sides
        ]
        times = [[run(line).seconds for line in lines] for _ in range(rounds)]
        gain, share = median(one / usual for usual, one, _ in times), median(a / b for a, _, b in times)
        click.echo(
            f"{mode}: {gain:.2f} times one thread; the deterministic mode has {share:.0%} of the speed"
        )


@click.command()
@click.argument("corpus", type=FILE)
@mode_option
@click.option("--workers", "counts", type=int, multiple=True, default=[1, 8, 32, 64])
@click.option("--sample", type=float)
@click.option("--deterministic", is_flag=True, help="Score that mode, with its real threads.")
@click.option("--seeds", default=1)
def workers(corpus: Path, modes: list[str], counts: list[int], seeds: int, **options: object) -> None:
    """Score workers that take one chunk each in turn, as if each had a core."""
    import w2v
    from w2v.cli.options import given
    from w2v.engine.executors import InTurn

    settings = given(options) | {"executor": None if options["deterministic"] else InTurn}

    def score(mode: str, count: int, seed: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            w2v.train(corpus, f"{folder}/v.bin", threads=count, seed=seed, **settings, **MODES[mode])
            return float(run(f"peer accuracy {folder}/v.bin").stdout.strip("%\n"))

    for mode in modes:
        means = {count: mean(score(mode, count, seed + 1) for seed in range(seeds)) for count in counts}
        click.echo(f"{mode}: " + "; ".join(f"{count} workers {value:.1f}%" for count, value in means.items()))

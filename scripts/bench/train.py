"""Training, beside gensim in its fastest mode."""

import json
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean

import click

from bench.measure import FILE, W2V, alternate, compare, peer, run

MODES = {  # skip-gram, hierarchical softmax, negatives
    "skipgram-ns": (1, 0, 5),
    "cbow-ns": (0, 0, 5),
    "skipgram-hs": (1, 1, 0),
    "cbow-hs": (0, 1, 0),
}
mode_option = click.option("--mode", "modes", type=click.Choice(MODES), multiple=True, default=list(MODES))


@click.command()
@click.argument("corpus", type=FILE)
@click.option("--questions", type=FILE, help="Score both sides on these analogies, with gensim's code.")
@mode_option
@click.option("--seeds", default=3, help="Runs of each side.")
@click.option("--threads", default=2)
@click.option("--size", default=100)
@click.option("--epochs", default=5)
def train(
    corpus: Path, questions: Path | None, modes: list[str], seeds: int, threads: int, size: int, epochs: int
) -> None:
    """Train on CORPUS, which is plain text, beside gensim."""
    with tempfile.TemporaryDirectory() as folder:
        outputs = Path(folder, "w2v.bin"), Path(folder, "gensim.bin")
        for mode in modes:
            sg, hs, negative = MODES[mode]
            ours, theirs, scores = [], [], []
            for seed in range(1, seeds + 1):
                common = {"hs": hs, "negative": negative, "epochs": epochs, "seed": seed}
                flags = common | {"cbow": 1 - sg, "size": size, "threads": threads, "output": outputs[0]}
                ours.append(run(W2V, "train", corpus, "-q", *(f"--{k}={v}" for k, v in flags.items())))
                settings = common | {
                    "sg": sg,
                    "alpha": 0.025 if sg else 0.05,
                    "vector_size": size,
                    "workers": threads,
                }
                theirs.append(peer("train", corpus, outputs[1], json.dumps(settings)))
                if questions:
                    scores.append([float(peer("accuracy", path, questions).stdout) for path in outputs])
            note = " against ".join(f"{mean(side):.1f}%" for side in zip(*scores, strict=True))
            compare(mode, ours, theirs, "gensim", note)


@click.command()
@click.argument("corpus", type=FILE)
@mode_option
@click.option("--rounds", default=3)
@click.option("--threads", "count", default=2)
def threads(corpus: Path, modes: list[str], rounds: int, count: int) -> None:
    """Train on CORPUS beside w2v itself: with one thread, and in the deterministic mode."""
    with tempfile.TemporaryDirectory() as folder:
        for mode in modes:
            sg, hs, negative = MODES[mode]
            flags = "-cbow", 1 - sg, "-hs", hs, "-negative", negative, "-q", "-o", Path(folder, "v.bin")
            side = partial(partial, run, W2V, "train", corpus, *flags, "-threads")
            usual, alone, repeatable = alternate(rounds, side(count), side(1), side(count, "--deterministic"))
            compare(f"{mode}, {count} threads", usual, alone, "one thread")
            compare(f"{mode}, deterministic", repeatable, usual, "the default mode")

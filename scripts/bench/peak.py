"""The share of the CPU's peak multiply-add rate that skip-gram reaches."""

import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import click

from bench.measure import FILE, run

FLAGS = {"avx512": "-mavx512f -mavx512dq -mavx512vl -mfma", "avx2": "-mavx2 -mfma"}


@click.command()
@click.argument("corpus", type=FILE)
@click.option("--threads", default=2)
def peak(corpus: Path, threads: int) -> None:
    """Compare skip-gram's useful arithmetic with the peak, for the kernel in use (see W2V_KERNEL)."""
    import w2v
    from w2v import kernel
    from w2v.engine.loop import run_epochs

    here = Path(__file__).parent
    with tempfile.TemporaryDirectory() as folder:
        flags = f"-O2 -ffp-contract=fast {FLAGS.get(kernel.name(), '')} -I'{here.parents[1]}/csrc'"
        run(f"cc {flags} '{here}/peak.c' -o {folder}/peak")
        rates = run(f"for _ in $(seq {threads}); do {folder}/peak & done; wait").stdout.split()[::2]
    most = sum(map(float, rates))
    click.echo(f"{kernel.name()}: the peak is {most:.0f} GFLOP/s on {threads} threads")

    def timed(executor, *arguments, **options):
        started = time.perf_counter()
        end = run_epochs(executor, *arguments, **options)
        seconds, predictions = (
            time.perf_counter() - started,
            sum(worker.predictions for worker in executor.workers),
        )
        # A prediction meets 1 + negative rows, each in a score and two updates of `size` multiply-adds.
        rate = predictions * (1 + w2v.Settings.negative) * 3 * size * 2 / seconds / 1e9
        click.echo(f"size {size}: {rate:.0f} GFLOP/s, {rate / most:.0%} of the peak")
        return end

    with patch("w2v.models.word2vec.train.run_epochs", timed):
        for size in (100, 300):
            w2v.train(corpus, skipgram=True, size=size, threads=threads)

"""What training on several machines does to accuracy, and what it asks of the network."""

import json
import tempfile
from pathlib import Path

import click

from bench.measure import FILE, run

LINK_BYTES_PER_SECOND = 1.25e9  # 10 Gbit/s


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("corpus", type=FILE)
@click.argument("flags", nargs=-1)
@click.option("--ranks", "counts", type=int, multiple=True, default=[1, 2, 8, 32])
def ranks(corpus: Path, flags: tuple[str, ...], counts: list[int]) -> None:
    """Score real MPI ranks of one thread each, on this machine. FLAGS go to `w2v train`."""
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            training = (
                f"w2v train {corpus} -o {folder}/v.bin --log {folder}/log --threads 1 {' '.join(flags)}"
            )
            run(f"mpiexec -n {count} {training} --mpi" if count > 1 else training)
            last = json.loads(Path(folder, "log").read_text().splitlines()[-1])
            accuracy = run(f"peer accuracy {folder}/v.bin").stdout.strip()
        click.echo(f"{count} ranks: {accuracy}; {(last.get('bytes_exchanged') or 0) / 1e6:,.0f} MB exchanged")


@click.command()
@click.option("--machines", "counts", type=int, multiple=True, default=[8, 32])
@click.option("--tokens", default=1e11)
@click.option("--words", default=5_000_000, help="Their counts follow Zipf's law.")
@click.option("--speed", default=450e6, help="Tokens a second on one machine.")
@click.option("--threads", default=64)
@click.option("--memory", default=16e9, help="As --mpi-memory, in bytes.")
def projection(
    counts: list[int], tokens: float, words: int, speed: float, threads: int, memory: float
) -> None:
    """Work out the traffic and the efficiency of default CBOW on 10 Gbit/s links. Nothing is trained."""
    import numpy as np

    from w2v import Settings
    from w2v.engine.cluster.plan import BYTES_PER_VALUE, Plan, needed_rows
    from w2v.engine.merging import SharedMatrix
    from w2v.engine.schedule import Schedule
    from w2v.models.word2vec.build import strands
    from w2v.models.word2vec.sampling import keep_probabilities, noise_distribution

    settings, shares = Settings(), 1 / np.arange(1, words + 1)
    word_counts = (tokens * shares / shares.sum()).astype(np.int64)
    schedule = Schedule(int(tokens), settings.epochs, settings.first_alpha, seed=1)
    visits = word_counts * keep_probabilities(word_counts, settings.sample) / schedule.chunk_count
    draws = visits.sum() * settings.negative / strands(settings)
    output_visits = visits + draws * noise_distribution(word_counts, settings.ns_exponent)

    for count in counts:
        shard = np.empty((words // count, 0), np.float32)
        matrices = [SharedMatrix(shard, each, 1) for each in (visits, output_visits)]
        plan = Plan.of(matrices, schedule, count, threads, memory / (BYTES_PER_VALUE * settings.size))
        row_bytes = 2 * 2 * settings.size * (count - 1) / count  # the row, and its change, in 16 bits
        merged = count * sum(plan.due(rows, step + 1) for rows in plan.resident for step in range(plan.steps))
        seconds = sent = 0.0
        for epoch in range(1, settings.epochs + 1):
            for each in plan.rounds(schedule, epoch, 0):
                chunks = (each.stop - each.start) // count
                borrowed = sum(needed_rows(matrix, chunks) for matrix in matrices) - count * sum(
                    plan.resident
                )
                # Borrowed rows travel while the threads train. For resident ones, training pauses.
                training = chunks * schedule.chunk_length / speed
                seconds += max(training, borrowed * row_bytes / LINK_BYTES_PER_SECOND)
                seconds += merged * row_bytes / LINK_BYTES_PER_SECOND
                sent += count * (borrowed + merged) * row_bytes
        trained = tokens * settings.epochs
        click.echo(
            f"{count} machines: {sent / trained:.1f} bytes a token; {seconds:,.0f} s, where one takes "
            f"{trained / speed:,.0f} s; {trained / speed / count / seconds:.0%} efficient"
        )

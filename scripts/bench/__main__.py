import click

from bench.classic import classes, phrases
from bench.query import query
from bench.train import threads, train
from bench.workers import workers

main = click.Group(
    commands=[train, threads, workers, query, phrases, classes],
    help="Times whole processes, w2v's and a peer's in turn. Run it with nothing else running.",
)
main(prog_name="scripts/benchmark")

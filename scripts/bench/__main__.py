import click

from bench.chart import chart
from bench.documents import labelled, relevance, wmd
from bench.peak import peak
from bench.ranks import projection, ranks
from bench.table import table
from bench.workers import threads, workers

main = click.Group(
    commands=[table, chart, peak, threads, workers, ranks, projection, labelled, relevance, wmd],
    help="Times whole processes, w2v's and a peer's in turn. Run it with nothing else running.",
)
main(prog_name="scripts/benchmark")

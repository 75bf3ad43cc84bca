import click

from bench.chart import chart
from bench.peak import peak
from bench.table import table
from bench.workers import threads, workers

main = click.Group(
    commands=[table, chart, peak, threads, workers],
    help="Times whole processes, w2v's and a peer's in turn. Run it with nothing else running.",
)
main(prog_name="scripts/benchmark")

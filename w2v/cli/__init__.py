"""The command line. Commands import the library when they run, so that --help starts without NumPy."""

import click

from w2v import __version__
from w2v.cli.analogy import analogy
from w2v.cli.base import Group
from w2v.cli.compute_accuracy import compute_accuracy
from w2v.cli.convert import convert
from w2v.cli.distance import distance
from w2v.cli.embed import embed
from w2v.cli.glove import glove
from w2v.cli.info import info
from w2v.cli.lsa import lsa
from w2v.cli.phrases import phrases
from w2v.cli.plot import plot
from w2v.cli.retrofit import retrofit
from w2v.cli.similarity import similarity
from w2v.cli.train import train
from w2v.cli.translate import translate


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from w2v import kernel

        click.echo(f"w2v {__version__} (kernel: {kernel.name()})")
        context.exit()


COMMANDS = [
    train,
    glove,
    lsa,
    retrofit,
    phrases,
    distance,
    analogy,
    compute_accuracy,
    similarity,
    embed,
    convert,
    info,
    translate,
    plot,
]


@click.group(cls=Group, commands=COMMANDS, name="w2v")
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and the kernel in use (W2V_KERNEL picks another).",
)
def main() -> None:
    """Train, query and evaluate word vectors."""

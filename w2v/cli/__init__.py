"""The command line. Commands import the library when they run, so that --help starts without NumPy."""

# ruff: noqa: E402
from w2v.cli.endings import hide_interrupts

hide_interrupts()  # before the imports that take time

import click

from w2v import __version__
from w2v.cli.group import Group

COMMANDS = {
    "Learn vectors from text": ["train", "glove", "lsa", "doc2vec", "lda", "distill", "phrases"],
    "Model language": ["lm", "score"],
    "Use vectors": ["distance", "analogy", "embed", "search", "recommend", "translate", "plot"],
    "Evaluate vectors": ["compute-accuracy", "similarity"],
    "Study corpora": ["compare", "bias"],
    "Inspect and change vector files": ["info", "convert", "retrofit"],
}


def _print_version(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        from w2v import kernel

        click.echo(f"w2v {__version__} (kernel: {kernel.name()})")
        context.exit()


@click.group(cls=Group, sections=COMMANDS, name="w2v")
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Show the version and the kernel in use (W2V_KERNEL picks another).",
)
def main() -> None:
    """Train, query and evaluate word vectors.

    \b
    Example:
      w2v train corpus.txt -o vectors.bin
      w2v distance vectors.bin france

    `w2v COMMAND --help` lists a command's options.
    """

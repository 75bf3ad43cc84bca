"""w2v lsa"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.models import memory_option, model_options, run_model
from w2v.cli.options import PATH, c_option, corpus_options
from w2v.models.settings import WEIGHTINGS, LsaSettings


@click.command(cls=Command)
@model_options
@click.option(
    "--weighting", type=click.Choice(WEIGHTINGS), default=LsaSettings.weighting, help="Of a word in a line."
)
@click.option("--save-documents", type=PATH, help="Also write a vector for each line, under its number.")
@c_option("window", type=int, help="Use the PPMI of words this near each other, and not lines.")
@memory_option
@corpus_options
def lsa(**options: Any) -> None:
    """Learn vectors by latent semantic analysis.

    CORPUS is read as by `w2v train`, and each line is a document.

    \b
    Examples:
      w2v lsa corpus.txt -o vectors.bin --size 100 --save-documents lines.bin
      w2v lsa corpus.txt -o vectors.bin --window 5
    """
    from w2v.models.lsa import train as library

    run_model(library.lsa, options)

"""w2v lsa"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.help import grouped
from w2v.cli.models import output_options, run_model, save_vocab_option
from w2v.cli.options import PATH, corpus_arguments, setting_options
from w2v.models.lsa.settings import LsaSettings
from w2v.settings import OUTPUTS

document_outputs = grouped(
    OUTPUTS,
    click.option(
        "--save-documents",
        type=PATH,
        help="Write a vector for each line of the text, under its id or number.",
    ),
    click.option(
        "--save-model", type=PATH, help="Write the model, with which `w2v embed` reads new documents."
    ),
)


@click.command(cls=Command)
@output_options
@save_vocab_option
@document_outputs
@setting_options(LsaSettings)
@corpus_arguments
def lsa(**options: Any) -> None:
    """Learn vectors by latent semantic analysis.

    CORPUS is read as by `w2v train`, and each line is a document.

    \b
    Examples:
      w2v lsa corpus.txt -o vectors.bin --size 100 --save-documents lines.bin
      w2v lsa corpus.txt -o vectors.bin --save-model model.npz
      w2v lsa corpus.txt -o vectors.bin --window 5
    """
    from w2v.models.lsa import train as library

    run_model(library.lsa, options)

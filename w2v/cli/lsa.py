"""w2v lsa"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.documents import document_outputs
from w2v.cli.models import output_options, run_model, save_vocab_option
from w2v.cli.options import corpus_arguments, setting_options
from w2v.models.lsa.settings import LsaSettings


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

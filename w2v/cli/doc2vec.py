"""w2v doc2vec"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.help import grouped
from w2v.cli.models import output_options, run_model, save_vocab_option
from w2v.cli.options import PATH, corpus_arguments, setting_options
from w2v.models.doc2vec.settings import Doc2vecSettings
from w2v.settings import OUTPUTS


@click.command(cls=Command)
@output_options
@grouped(
    OUTPUTS,
    click.option(
        "--save-model",
        type=PATH,
        help="Write the model, from which `w2v embed` infers new documents' vectors.",
    ),
)
@save_vocab_option
@setting_options(Doc2vecSettings)
@corpus_arguments
def doc2vec(**options: Any) -> None:
    """Learn a vector for each document.

    CORPUS is read as by `w2v train`, and each line or row is a document. The vectors are keyed by the ids,
    or by the line numbers from 1.

    \b
    Examples:
      w2v doc2vec posts.txt -o posts.bin --lowercase --strip-punctuation --save-model posts.model
      w2v embed posts.model new-posts.txt -o new-posts.bin
    """
    from w2v.models.doc2vec import train as library

    run_model(library.doc2vec, options)

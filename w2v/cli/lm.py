"""w2v lm"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.models import output_options, save_vocab_option, vector_format
from w2v.cli.options import corpus_arguments, given, setting_options, take_level, take_paths
from w2v.cli.progress import Reporter
from w2v.cli.queries import check_stdin
from w2v.models.lm.settings import LmRunOptions, LmSettings


@click.command(cls=Command)
@output_options
@save_vocab_option
@setting_options(LmRunOptions)
@setting_options(LmSettings)
@corpus_arguments
def lm(**options: Any) -> None:
    """Train a neural language model, and its word vectors.

    CORPUS is read as by `w2v train`, with a sentence on each line.

    \b
    Examples:
      w2v lm train.txt --valid valid.txt --save-model model.npz
      w2v lm corpus.txt -o vectors.bin --model feedforward --loss hinge --epochs 2
    """
    if options["output"] is None and options["save_model"] is None:
        raise click.UsageError("name a file for the vectors with -o, or for the model with --save-model")
    paths, format = take_paths(options), vector_format(options.pop("binary"))
    check_stdin(*paths, options["valid"])

    from w2v.models.lm import train as library

    with Reporter(take_level(options)) as progress:
        library.lm(paths, format=format, progress=progress, **given(options))

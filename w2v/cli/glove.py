"""w2v glove"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.models import output_options, run_model, save_vocab_option
from w2v.cli.options import corpus_arguments, setting_options
from w2v.models.glove.settings import GloveSettings


@click.command(cls=Command)
@output_options
@save_vocab_option
@setting_options(GloveSettings)
@corpus_arguments
def glove(**options: Any) -> None:
    """Learn GloVe vectors from text.

    CORPUS is read as by `w2v train`.

    \b
    Example:
      w2v glove corpus.txt -o vectors.bin --size 100 --window 10 --x-max 10 --epochs 15
    """
    from w2v.models.glove import train as library

    run_model(library.glove, options, "pairs")

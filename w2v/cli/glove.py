"""w2v glove"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.models import memory_option, model_options, run_model
from w2v.cli.options import c_option, corpus_options
from w2v.models.settings import GloveSettings


@click.command(cls=Command)
@model_options
@c_option(
    "window", default=GloveSettings.window, help="The furthest neighbour; one at distance d counts 1/d."
)
@c_option("x-max", default=GloveSettings.x_max, help="Pairs with a lower count weigh less.")
@c_option("alpha", default=GloveSettings.alpha, help="The first learning rate.")
@c_option("iter", "--epochs", "epochs", default=GloveSettings.epochs, help="Passes over the counts.")
@memory_option
@corpus_options
def glove(**options: Any) -> None:
    """Learn GloVe vectors from text.

    CORPUS is read as by `w2v train`.

    \b
    Example:
      w2v glove corpus.txt -o vectors.bin --size 100 --window 10 --x-max 10 --iter 15
    """
    from w2v.models.glove import train as library

    run_model(library.glove, options, "pairs")

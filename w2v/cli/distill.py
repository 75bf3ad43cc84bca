"""w2v distill"""

import re
from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.help import grouped
from w2v.cli.models import output_options, vector_format
from w2v.cli.options import PATH, corpus_arguments, given, setting_options, take_level
from w2v.cli.progress import Reporter
from w2v.cli.queries import check_stdin, listed_words
from w2v.models.distill.settings import DistillSettings
from w2v.settings import MODEL


def _layers(text: str) -> list[int]:
    layers: list[int] = []
    for part in text.split(","):
        ends = re.fullmatch(r"(-?\d{1,3})(?:-(-?\d{1,3}))?", part.strip())
        if not ends or int(ends[2] or ends[1]) < int(ends[1]):
            raise click.BadParameter(f"{text!r} is not a list of layers such as 9-12 or 0,1,-1")
        layers += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return layers


@click.command(cls=Command)
@click.argument("model", type=PATH)
@output_options
@grouped(
    MODEL,
    click.option(
        "--layers",
        type=_layers,
        metavar="LIST",
        show_default="by the model and the method",
        help="Sum the hidden states of these layers, such as 9-12. 0 is the embeddings, and -1 the last.",
    ),
)
@setting_options(DistillSettings)
@corpus_arguments
def distill(model: str, output: str | None, binary: bool | None, words: str | None, **options: Any) -> None:
    """Make word vectors from a pretrained encoder, such as BERT.

    MODEL is a name on Hugging Face, or a folder. CORPUS is read as by `w2v train`, and gives the words.

    \b
    Examples:
      w2v distill sentence-transformers/all-MiniLM-L6-v2 corpus.txt -o vectors.bin
      w2v distill google-bert/bert-base-uncased --words words.txt -o vectors.bin
      w2v distill google-bert/bert-base-uncased corpus.txt --each-use play -o play.bin
    """
    if output is None:
        raise click.UsageError("name a file for the vectors with -o")
    paths = [*options.pop("more_corpus"), *options.pop("corpus")]
    check_stdin(*paths, words)
    listed = listed_words(words, options["encoding"], options["errors"])

    from w2v.io.outputs import committing
    from w2v.models.distill import train as library

    with Reporter(take_level(options)) as progress, committing([], [words]):
        format = vector_format(binary)
        library.distill(
            model, paths or None, output, format=format, progress=progress, words=listed, **given(options)
        )

"""w2v convert"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, c_option, codec_options, vectors_options
from w2v.cli.queries import check_stdin, listed_words
from w2v.vectors.formats.registry import DTYPES, WRITABLE


@click.command(cls=Command)
@vectors_options
@click.argument("target", metavar="[OUTPUT]", type=PATH, required=False)
@c_option("output", "-o", type=PATH, help="The same as OUTPUT.")
@click.option(
    "--to", type=click.Choice(WRITABLE), show_default="by OUTPUT's suffix", help="The format to write."
)
@click.option("--words", type=PATH, help="Keep only the words in this file, one to a line.")
@click.option("--size", type=int, metavar="N", help="Shorten the vectors to N values, by PCA.")
@click.option(
    "--dtype",
    type=click.Choice(DTYPES),
    default="float32",
    help="The type of the values. float16 halves the file, and int8 quarters it.",
)
@click.option("--normalize", is_flag=True, help="Scale each vector to length 1.")
@click.option("--word-list", type=PATH, help="The words of an input that holds only numbers, one to a line.")
@codec_options
def convert(
    *,
    vectors: str,
    target: str | None,
    output: str | None,
    words: str | None,
    encoding: str,
    errors: str,
    **options: Any,
) -> None:
    """Rewrite vectors in another format.

    The suffixes .bin, .glove, .npy, .tsv, .csv, .jsonl, .parquet and .safetensors name a format; .txt and
    .vec mean word2vec text. The words of NAME.npy are in NAME.words.txt, and those of NAME.tsv in
    NAME.metadata.tsv. With --to model2vec, OUTPUT is a folder.

    \b
    Examples:
      w2v convert glove.840B.300d.zip glove.bin --limit 500000
      w2v convert vectors.bin vectors.parquet
      w2v convert vectors.bin small.safetensors --size 64 --dtype int8
      w2v convert vectors.bin - --to glove | head
    """
    if (target is None) == (output is None):
        raise click.UsageError("name one output: after VECTORS, or with -o")
    output = output or str(target)
    check_stdin(vectors, words, options["word_list"])

    from w2v.vectors import convert as library
    from w2v.vectors.formats.writing import committing_vectors

    with committing_vectors(output, options["to"], [words]):
        library.convert(vectors, output, words=listed_words(words, encoding, errors), **options)

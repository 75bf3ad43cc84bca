"""w2v convert"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, c_option, codec_options, vectors_options
from w2v.cli.queries import check_stdin, listed_words
from w2v.io.outputs import check_outputs
from w2v.vectors.formats.detect import WRITABLE


@click.command(cls=Command)
@vectors_options
@click.argument("target", metavar="[OUTPUT]", type=PATH, required=False)
@c_option("output", "-o", type=PATH, help="The same as OUTPUT.")
@click.option(
    "--to", type=click.Choice(WRITABLE), show_default="by OUTPUT's suffix", help="The format to write."
)
@click.option("--words", type=PATH, help="Keep only the words in this file, one to a line.")
@click.option("--normalize", is_flag=True, help="Scale each vector to length 1.")
@click.option("--word-list", type=PATH, help="The words of a .npy or TSV input, if not in the usual place.")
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

    The suffixes .bin, .glove, .npy and .tsv name a format, and any other means word2vec text. The words
    of NAME.npy are in NAME.words.txt, and those of NAME.tsv in NAME.metadata.tsv.

    \b
    Examples:
      w2v convert glove.840B.300d.zip glove.bin --limit 500000
      w2v convert vectors.bin - --to glove | head
    """
    if (target is None) == (output is None):
        raise click.UsageError("name one output: after VECTORS, or with -o")
    output = output or str(target)
    check_stdin(vectors, words, options["word_list"])

    from w2v.vectors import convert as library
    from w2v.vectors.formats.writing import output_files

    check_outputs(output_files(output, options["to"]), [words])
    library.convert(vectors, output, words=listed_words(words, encoding, errors), **options)

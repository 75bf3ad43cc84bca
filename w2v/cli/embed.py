"""w2v embed"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.options import codec_options, normalise_options, vectors_options
from w2v.cli.output import shown, warn
from w2v.cli.queries import check_stdin
from w2v.io.lines import line_batches
from w2v.io.outputs import open_output


@click.command(cls=Command)
@vectors_options
@click.option("--pool", type=click.Choice(["mean", "sum"]), default="mean", help="How to combine the words.")
@click.option("--phrases", is_flag=True, help="First join the longest runs that the vocabulary holds.")
@click.option("--label", is_flag=True, help="Put the line's text before its numbers.")
@normalise_options
@codec_options
def embed(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    label: bool,
    encoding: str,
    errors: str,
    **options: Any,
) -> None:
    """Print a vector for each line of stdin.

    Unknown words are left out, and a line without a known word gives zeros.

    \b
    Examples:
      w2v embed vectors.bin < sentences.txt > sentence-vectors.txt
      echo king | w2v embed vectors.bin --label
    """
    check_stdin(vectors, "-")

    from w2v.transform.embed import Embedder
    from w2v.vectors.formats.encode import encode_rows
    from w2v.vectors.vectors import load

    embedder = Embedder(load(vectors, limit=limit, format=format), **options)
    for batch in line_batches("-", encoding, errors):
        for lines, rows in embedder(batch):
            labels = "\n".join(map(shown, lines)).encode("utf-8", "surrogateescape") if label else None
            with open_output("-") as stream:
                stream.write(encode_rows(labels, rows, "text"))
    if embedder.unknown_tokens:
        warn(
            f"{embedder.unknown_tokens:,} of {embedder.tokens:,} tokens are not in the vocabulary; "
            f"{embedder.empty_lines:,} lines gave zeros"
        )

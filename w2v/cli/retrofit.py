"""w2v retrofit"""

from collections.abc import Callable, Sequence
from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, c_option, codec_options, vectors_options
from w2v.cli.queries import check_stdin
from w2v.io.columns import read_lexicon, read_word_pairs
from w2v.io.outputs import committing


@click.command(cls=Command)
@vectors_options
@c_option(
    "output",
    "-o",
    type=PATH,
    required=True,
    help="Write the new vectors to this file, in the format of its suffix.",
)
@click.option(
    "--lexicon",
    type=PATH,
    multiple=True,
    help="A file with a word and its related words on each line. It may be repeated.",
)
@click.option(
    "--synonyms", type=PATH, multiple=True, help="A file of pairs to pull together. It may be repeated."
)
@click.option(
    "--antonyms", type=PATH, multiple=True, help="A file of pairs to push apart. It may be repeated."
)
@codec_options
def retrofit(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    output: str,
    encoding: str,
    errors: str,
    **files: tuple[str, ...],
) -> None:
    """Move vectors to agree with a lexicon.

    Related words and synonyms come closer together, and antonyms move apart.

    \b
    Examples:
      w2v retrofit vectors.bin -o better.bin --lexicon ppdb.txt
      w2v retrofit vectors.bin -o better.bin --synonyms synonyms.txt --antonyms antonyms.txt
    """
    if not (paths := [path for kind in files.values() for path in kind]):
        raise click.UsageError("give --lexicon, --synonyms or --antonyms")
    check_stdin(vectors, *paths)

    from w2v.transform import retrofit as library
    from w2v.vectors.formats.writing import output_files
    from w2v.vectors.vectors import load

    readers: dict[str, Callable[..., Sequence[Sequence[str]]]]
    readers = {"lexicon": read_lexicon, "synonyms": read_word_pairs, "antonyms": read_word_pairs}
    with committing(output_files(output, None), [vectors, *paths]):
        rows: dict[str, Any] = {
            name: [row for path in kind for row in readers[name](path, encoding, errors)]
            for name, kind in files.items()
            if kind
        }
        library.retrofit(load(vectors, limit=limit, format=format), **rows).save(output)

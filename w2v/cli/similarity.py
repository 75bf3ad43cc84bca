"""w2v similarity"""

import sys
from typing import TYPE_CHECKING

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, codec_options, json_option, vectors_options
from w2v.cli.output import complain, write_json, write_rows
from w2v.cli.queries import check_stdin
from w2v.errors import InputError
from w2v.io.columns import Pair, read_rated_pairs
from w2v.io.inputs import display_name

if TYPE_CHECKING:
    from w2v.vectors.vectors import Vectors


@click.command(cls=Command)
@vectors_options
@click.argument("files", metavar="[PAIRS]...", nargs=-1, type=PATH)
@json_option
@codec_options
def similarity(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    files: tuple[str, ...],
    as_json: bool,
    encoding: str,
    errors: str,
) -> None:
    """Compare word pairs with human ratings.

    Each line of PAIRS, or of stdin, holds two words and a rating. Without ratings, the cosines are printed.

    \b
    Examples:
      w2v similarity vectors.bin men.txt simlex999.txt
      echo "cat dog" | w2v similarity vectors.bin
    """
    files = files or ("-",)
    check_stdin(vectors, *files)

    from w2v.evaluate import similarity as library
    from w2v.vectors.vectors import load

    listed = [(display_name(path), read_rated_pairs(path, encoding, errors)) for path in files]
    loaded = load(vectors, limit=limit, format=format)
    columns, summaries, failed = ("file", "spearman", "pearson", "covered", "pairs"), [], False
    for name, pairs in listed:
        try:
            result = library.similarity(loaded, pairs)
        except InputError as error:
            complain(f"{name}: {error}")
            failed = True
            continue
        if result.spearman is None:
            _write_cosines(loaded, pairs, result.cosines, as_json)
            failed = failed or result.covered < len(pairs)
        else:
            summaries.append((name, result.spearman, result.pearson, result.covered, len(pairs)))
    if as_json:
        write_json(dict(zip(columns, summary, strict=True)) for summary in summaries)
    elif summaries:
        rows = [
            (name, f"{spearman:.4f}", f"{pearson:.4f}", str(covered), str(total))
            for name, spearman, pearson, covered, total in summaries
        ]
        write_rows(rows, columns)
    sys.exit(int(failed))


def _write_cosines(vectors: "Vectors", pairs: list[Pair], cosines: list[float | None], as_json: bool) -> None:
    terms, known = vectors.terms(), []
    for (first, second, _), cosine in zip(pairs, cosines, strict=True):
        if cosine is None:
            complain(terms.unknown(first if terms.find(first) < 0 else second))
        else:
            known.append((first, second, cosine))
    if as_json:
        write_json(
            {"first": first, "second": second, "score": round(score, 6)} for first, second, score in known
        )
    else:
        write_rows([(first, second, f"{score:.6f}") for first, second, score in known])

"""w2v similarity"""

import sys
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.documents import load_source, refuse_text
from w2v.cli.help import grouped
from w2v.cli.options import PATH, codec_options, given, json_option, setting_options, vectors_options
from w2v.cli.output import complain, write_json, write_rows
from w2v.cli.queries import check_stdin
from w2v.errors import InputError
from w2v.io.columns import Pair, read_rated_pairs, read_sentence_pairs
from w2v.io.inputs import display_name
from w2v.settings import COMMON
from w2v.transform.settings import EmbedSettings

if TYPE_CHECKING:
    from w2v.vectors.search.terms import Terms


@click.command(cls=Command)
@vectors_options
@click.argument("files", metavar="[PAIRS]...", nargs=-1, type=PATH)
@json_option
@grouped(
    COMMON,
    click.option("--sentences", is_flag=True, help="Each pair is two sentences, with a tab between them."),
)
@setting_options(EmbedSettings)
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
    sentences: bool,
    **embedding: Any,
) -> None:
    """Compare pairs of words or sentences with human ratings.

    Each line of PAIRS, or of stdin, holds two words and a rating. Without ratings, the cosines are printed.

    \b
    Examples:
      w2v similarity vectors.bin men.txt simlex999.txt
      w2v similarity vectors.bin --sentences sts-test.tsv
      echo "cat dog" | w2v similarity vectors.bin
    """
    files = files or ("-",)
    check_stdin(vectors, *files)
    refuse_text(files)

    from w2v.evaluate import similarity as library
    from w2v.vectors.vectors import Vectors

    read_pairs = read_sentence_pairs if sentences else read_rated_pairs
    listed = [(display_name(path), read_pairs(path, encoding, errors)) for path in files]
    loaded = load_source(vectors, limit, format)
    columns, summaries, failed = ("file", "spearman", "pearson", "covered", "pairs"), [], False
    for name, pairs in listed:
        try:
            result = library.similarity(loaded, pairs, sentences=sentences, **given(embedding))
        except InputError as error:
            complain(f"{name}: {error}")
            failed = True
            continue
        if result.spearman is None:
            terms = loaded.terms() if isinstance(loaded, Vectors) and not sentences else None
            _write_cosines(terms, pairs, result.cosines, as_json)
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


def _write_cosines(
    terms: "Terms | None", pairs: list[Pair], cosines: list[float | None], as_json: bool
) -> None:
    """`terms` explains an unknown word. Sentences have none."""
    known = []
    for (first, second, _), cosine in zip(pairs, cosines, strict=True):
        if cosine is not None:
            known.append((first, second, cosine))
        elif terms is None:
            complain(f"one of {first[:60]!r} and {second[:60]!r} has no known word")
        else:
            complain(terms.unknown(first if terms.find(first) < 0 else second))
    if as_json:
        write_json(
            {"first": first, "second": second, "score": round(score, 6)} for first, second, score in known
        )
    else:
        write_rows([(first, second, f"{score:.6f}") for first, second, score in known])

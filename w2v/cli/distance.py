"""w2v distance"""

import sys
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.help import grouped
from w2v.cli.options import among_option, codec_options, json_option, top_option, vectors_options
from w2v.cli.output import write_bytes
from w2v.cli.queries import check_stdin, listed_words, query_batches, serve, show
from w2v.cli.quiet import note

if TYPE_CHECKING:
    from w2v.vectors.search.neighbours import NeighbourSearch
    from w2v.words import Words


@click.command(cls=Command)
@click.option("--all", "every", is_flag=True, help="Give the neighbours of every word.")
@top_option
@json_option
@vectors_options
@click.argument("queries", metavar="[QUERY]...", nargs=-1)
@grouped(
    "Filters",
    among_option,
    click.option("--min-score", type=float, metavar="COSINE", help="Leave out neighbours below this cosine."),
    click.option(
        "--mutual", is_flag=True, help="Keep a neighbour only if the word is among its own --top nearest."
    ),
)
@grouped(
    "Large vocabularies",
    click.option(
        "--approximate",
        is_flag=True,
        help="Build an index where that saves time. It misses a few neighbours, and says how many.",
    ),
    click.option(
        "--recall",
        type=float,
        metavar="SHARE",
        show_default="0.95",
        help="The share of the true neighbours that --approximate must find.",
    ),
)
@codec_options
def distance(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    queries: tuple[str, ...],
    among: str | None,
    every: bool,
    as_json: bool,
    encoding: str,
    errors: str,
    **options: Any,
) -> None:
    """Find the nearest words, by cosine.

    A QUERY is a word, or words to add up. Without one, each line of stdin is a query.

    \b
    Examples:
      w2v distance vectors.bin france "czech currency" "king - man + woman"
      w2v distance vectors.bin --all --mutual --min-score 0.7 > synonyms.tsv
      w2v distance items.bin --all --approximate > neighbours.tsv
    """
    if every and queries:
        raise click.UsageError("give either queries or --all")
    check_stdin(vectors, among, None if every or queries else "-")

    import numpy as np

    from w2v.vectors.search.neighbours import NeighbourSearch, NeighbourSettings, named
    from w2v.vectors.search.queries import is_expression, parse_sum, parse_word
    from w2v.vectors.vectors import load

    settings = NeighbourSettings(**options)
    listed = listed_words(among, encoding, errors)
    loaded = load(vectors, limit=limit, format=format)
    terms, candidates = loaded.terms(), loaded.candidates(listed)
    everyone = candidates if listed is None else loaded.candidates()
    find = NeighbourSearch(loaded.table, everyone, candidates, settings)
    if every:
        _write_all(find, loaded.words, as_json)
        return
    if is_expression(queries):  # given without quotes
        queries = (" ".join(queries),)
    batches = query_batches(queries, loaded.words, encoding, errors)
    if not (settings.mutual or settings.approximate):
        serve(
            batches,
            terms,
            parse_sum,
            lambda parsed: loaded.answer(terms, parsed, settings.top, "add", candidates, settings.min_score),
            as_json,
        )
        return

    def answer(rows: list[int]) -> list[Any]:
        results = [named(found, loaded.words) for found in find(np.array(rows, np.int64))]
        _report_recall(find)
        return list(chain.from_iterable(results))

    if settings.approximate and not sys.stdin.isatty():  # one index serves all the queries
        batches = [list(chain.from_iterable(batches))]
    serve(batches, terms, parse_word, answer, as_json)


def _write_all(find: "NeighbourSearch", words: "Words", as_json: bool) -> None:
    from w2v.vectors.search.listing import Listing
    from w2v.vectors.search.neighbours import named

    listing, remaining = Listing(words, as_json), find.everyone
    for found in find(find.everyone):
        rows, remaining = remaining[: len(found.rows)], remaining[len(found.rows) :]
        if sys.stdout.isatty() and not as_json:
            show(map(words.__getitem__, rows.tolist()), named(found, words), as_json)
        else:
            write_bytes(listing(rows, found.rows, found.scores))
    _report_recall(find)


def _report_recall(find: "NeighbourSearch") -> None:
    from w2v.vectors.search.approximate import SAMPLE

    if find.recall is not None:
        note(f"Recall {find.recall:.3f}, measured against the exact search on {SAMPLE:,} words")
    elif find.settings.approximate:
        note("Recall 1: the search was exact, as an index would have saved no time")

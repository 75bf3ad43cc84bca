"""w2v analogy"""

import click

from w2v.cli.base import Command
from w2v.cli.options import (
    among_option,
    codec_options,
    json_option,
    method_option,
    top_option,
    vectors_options,
)
from w2v.cli.queries import check_stdin, listed_words, query_batches, serve


@click.command(cls=Command)
@top_option
@method_option
@among_option
@json_option
@vectors_options
@click.argument("queries", metavar="[A B C | EXPRESSION...]", nargs=-1)
@codec_options
def analogy(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    queries: tuple[str, ...],
    top: int,
    method: str,
    among: str | None,
    as_json: bool,
    encoding: str,
    errors: str,
) -> None:
    """Complete "A is to B as C is to ...".

    The answer is the word nearest to B - A + C. Without a query, each line of stdin is one.

    \b
    Examples:
      w2v analogy vectors.bin france paris italy
      w2v analogy vectors.bin "paris - france + italy" --method mul
    """
    check_stdin(vectors, among, None if queries else "-")
    if queries and not any(" " in query for query in queries):  # the words of one query
        queries = (" ".join(queries),)

    from w2v.vectors.search.queries import parse_analogy
    from w2v.vectors.vectors import load

    listed = listed_words(among, encoding, errors)
    loaded = load(vectors, limit=limit, format=format)
    terms, candidates = loaded.terms(), loaded.candidates(listed)
    serve(
        query_batches(queries, loaded.words, encoding, errors),
        terms,
        parse_analogy,
        lambda parsed: loaded.answer(terms, parsed, top, method, candidates),
        as_json,
    )

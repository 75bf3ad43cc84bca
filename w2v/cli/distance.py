"""w2v distance"""

import click

from w2v.cli.base import Command
from w2v.cli.options import among_option, codec_options, json_option, top_option, vectors_options
from w2v.cli.queries import check_stdin, listed_words, query_batches, serve, show


@click.command(cls=Command)
@vectors_options
@click.argument("queries", metavar="[QUERY]...", nargs=-1)
@top_option
@among_option
@click.option("--all", "every", is_flag=True, help="Give the neighbours of every word.")
@json_option
@codec_options
def distance(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    queries: tuple[str, ...],
    top: int,
    among: str | None,
    every: bool,
    as_json: bool,
    encoding: str,
    errors: str,
) -> None:
    """Find the nearest words, by cosine.

    The words of a QUERY are added. Without one, each line of stdin is a query.

    \b
    Examples:
      w2v distance vectors.bin france "czech currency"
      w2v distance vectors.bin --all --top 5 > neighbours.tsv
    """
    if every and queries:
        raise click.UsageError("give either queries or --all")
    check_stdin(vectors, among, None if every or queries else "-")

    from w2v.vectors.search.queries import Query, parse_sum
    from w2v.vectors.vectors import load

    listed = listed_words(among, encoding, errors)
    loaded = load(vectors, limit=limit, format=format)
    terms, candidates = loaded.terms(), loaded.candidates(listed)
    if every:
        rows = loaded.candidates().tolist()
        results = loaded.answer(terms, [Query((row,)) for row in rows], top, "add", candidates)
        show(map(loaded.words.__getitem__, rows), results, as_json)
    else:
        serve(
            query_batches(queries, loaded.words, encoding, errors),
            lambda text: parse_sum(text, terms),
            lambda parsed: loaded.answer(terms, parsed, top, "add", candidates),
            as_json,
        )

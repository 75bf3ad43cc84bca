"""w2v recommend"""

import sys
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.documents import refuse_text
from w2v.cli.help import grouped
from w2v.cli.options import PATH, given, json_option, setting_options, vectors_options
from w2v.cli.output import write, write_json, write_rows
from w2v.cli.queries import check_stdin, listed_words
from w2v.cli.quiet import note
from w2v.settings import COMMON, build
from w2v.transform.recommending.settings import RecommendSettings

if TYPE_CHECKING:
    from w2v.transform.recommending.evaluation import RecommendationScores
    from w2v.transform.recommending.recommender import Recommendation

BASES = {False: "history", True: "popular"}  # what a user's items rest on, by `is_popular`


@click.command(cls=Command)
@grouped(
    COMMON,
    click.option("--among", type=PATH, help="Offer only the items in this file, one to a line."),
    click.option(
        "--test",
        type=PATH,
        help="Hide the last item of each sequence in this file, and score how often it is offered. "
        "`w2v train --hold-out` writes such a file.",
    ),
    json_option,
)
@vectors_options
@click.argument("histories", nargs=-1, type=PATH)
@setting_options(RecommendSettings)
def recommend(
    *,
    vectors: str,
    histories: tuple[str, ...],
    limit: int | None,
    format: str | None,
    among: str | None,
    test: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Offer each user the items that may come next.

    HISTORIES, or stdin, has a line of items for each user, oldest first, or is a table of events. Items
    already seen are offered only with --repeats. A user without a known item gets the most frequent ones,
    marked "popular".

    \b
    Examples:
      w2v recommend items.bin clicks.csv --group-by user --order-by time --field item
      echo 260 1196 | w2v recommend items.bin --top 5 --among stock.txt
      w2v recommend items.bin --test held-out.txt
    """
    if test is not None and histories:
        raise click.UsageError("give either HISTORIES or --test")
    paths = (test,) if test is not None else histories or ("-",)
    check_stdin(vectors, among, *paths)
    refuse_text(histories)
    settings = build(RecommendSettings, options := given(options))

    from w2v.transform.recommending.evaluation import score_recommendations
    from w2v.transform.recommending.histories import HistoryReader
    from w2v.transform.recommending.recommender import Recommender
    from w2v.vectors.vectors import load

    listed = listed_words(among, settings.encoding, settings.errors)
    loaded = load(vectors, limit=limit, format=format)
    if test is not None:
        scores = score_recommendations(loaded, paths, among=listed, **options)
        _write_scores(scores, settings.top, as_json)
        recall = scores.recall
    else:
        reader = HistoryReader(paths, loaded.words, settings)
        recommender = Recommender(loaded, listed, settings)
        popular = 0
        for batch in recommender.recommendations(reader):
            _write_recommendations(batch, as_json)
            popular += sum(answer.is_popular for answer in batch)
        reader.report()
        if popular:
            note(f"{popular:,} of {reader.users:,} users had no known item, and got popular ones")
        recall = recommender.index.recall if recommender.index else None
    if settings.approximate:
        _report_recall(recall)


def _write_recommendations(batch: "list[Recommendation]", as_json: bool) -> None:
    if as_json:
        write_json(
            {
                "user": user,
                "basis": BASES[is_popular],
                "results": [{"item": item, "score": round(score, 6)} for item, score in items],
            }
            for user, items, is_popular in batch
        )
    elif sys.stdout.isatty():
        rows = [
            (user, item, f"{score:6.3f}", BASES[is_popular])
            for user, items, is_popular in batch
            for item, score in items
        ]
        write_rows(rows, ("user", "item", " score", "basis"))
    else:
        lines = (
            f"{user}\t{item}\t{score:.6f}\t{BASES[is_popular]}\n"
            for user, items, is_popular in batch
            for item, score in items
        )
        write("".join(lines))


def _write_scores(scores: "RecommendationScores", top: int, as_json: bool) -> None:
    methods = {"vectors": scores.vectors, "popular": scores.popular}
    if as_json:
        write_json(
            {"method": method, **ranking._asdict(), "top": top, "users": scores.users}
            for method, ranking in methods.items()
        )
    else:
        rows = [(method, *(f"{value:.4f}" for value in ranking)) for method, ranking in methods.items()]
        write_rows(rows, ("method", f"hit rate@{top}", f"MRR@{top}", f"NDCG@{top}"))
    summary = f"Hit rate, MRR and NDCG at {top} over {scores.users:,} users"
    if scores.out_of_reach:
        summary += f"; {scores.out_of_reach:,} are misses because their last item cannot be offered"
    if scores.repeated:
        summary += f" ({scores.repeated:,} had it before, which --repeats allows)"
    if scores.too_short:
        summary += f"; {scores.too_short:,} sequences of fewer than two items were left out"
    note(summary)


def _report_recall(recall: float | None) -> None:
    if recall is None:
        note("Recall 1: the search was exact, as an index would have saved no time")
    else:
        note(f"Recall {recall:.3f}, measured against the exact search on a sample of users")

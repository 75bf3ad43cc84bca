"""w2v compare"""

import os
import sys
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, format_option, given, json_option, limit_option
from w2v.cli.output import complain, number_cell, write_json, write_rows
from w2v.cli.plot import title_option
from w2v.cli.queries import check_stdin
from w2v.cli.quiet import note
from w2v.errors import InputError
from w2v.io.outputs import committing
from w2v.io.patterns import matching_files

if TYPE_CHECKING:
    from w2v.transform.comparison.compare import Change, Comparison

VERDICTS = {True: "changed", False: "unclear", None: "unknown"}


@click.command(cls=Command)
@click.argument("a", type=PATH)
@click.argument("b", type=PATH)
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option(
    "--top", default=20, type=click.IntRange(1), metavar="N", help="Without WORDs, list this many words."
)
@click.option(
    "--neighbours",
    type=click.IntRange(0),
    metavar="N",
    show_default="5; in a picture 10",
    help="Show N neighbours of each word on each side.",
)
@json_option
@click.option("--plot", type=PATH, help="Draw the WORDs on both sides, as a .png, .svg or .pdf.")
@title_option
@click.option("--names", nargs=2, metavar="A B", help="What the picture calls the two sides.")
@limit_option
@format_option
def compare(
    *,
    a: str,
    b: str,
    words: tuple[str, ...],
    top: int,
    neighbours: int | None,
    as_json: bool,
    plot: str | None,
    title: str | None,
    names: tuple[str, str] | None,
    limit: int | None,
    format: str | None,
) -> None:
    """Find the words that differ between two corpora.

    A and B are vector files, or quoted patterns. With several files on each side, from `w2v train
    --resample`, a word's change is judged against the noise, and has a 95% interval.

    \b
    Examples:
      w2v compare 'old-*.bin' 'new-*.bin' --top 30
      w2v compare 'old-*.bin' 'new-*.bin' mouse --plot mouse.pdf --names 1950 2020
    """
    if plot is None and (title or names):
        raise click.UsageError("--title and --names go with --plot")
    if plot is not None and not words:
        raise click.UsageError("name the word for --plot to draw")
    check_stdin(a, b)

    from w2v.transform.comparison import compare as library
    from w2v.vectors.runs import open_runs

    if plot is not None:
        from w2v.plotting import canvas, drawing

        canvas.check_plot(plot)
    sides = matching_files(a), matching_files(b)
    shown = given({"neighbours": neighbours})
    with committing([plot], [path for side in sides for path in side]):
        first, second = (open_runs(side, limit=limit, format=format) for side in sides)
        _refuse_files(words, [run.vectors for run in first + second])
        comparison = library.compare(first, second)
        known = [word for word in words if _can_compare(comparison, word)]
        if plot is not None and known:
            drawing.plot_change(comparison, known, plot, names=names or (a, b), title=title, **shown)
    changes = comparison.changes(known, **shown) if words else comparison.top(top, **shown)
    if as_json:
        write_json(map(_record, changes))
    elif changes:
        _write_table(changes)
    if comparison.changed is not None and not words:
        note(
            f"{len(comparison.changed):,} of {len(comparison.words):,} shared words changed by more than "
            f"noise explains, judged by {len(first)} and {len(second)} runs"
        )
    sys.exit(int(len(known) < len(words)))


def _refuse_files(words: Sequence[str], vocabularies: Sequence[Container[str]]) -> None:
    """The shell turns an unquoted pattern into files, and A and B would then be two runs of one side."""
    for word in words:
        if os.path.isfile(word) and not any(word in each for each in vocabularies):  # noqa: PTH113
            raise click.UsageError(
                f"{word} is a file, where a word was expected; put each pattern in quotes, as in 'old-*.bin'"
            )


def _can_compare(comparison: "Comparison", word: str) -> bool:
    try:
        comparison.rank(word)
    except InputError as error:
        complain(error)
        return False
    return True


def _record(change: "Change") -> dict[str, Any]:
    return {
        "word": change.word,
        "score": round(change.score, 6),
        "distance": round(change.distance, 6),
        "interval": change.interval and [round(end, 6) for end in change.interval],
        "changed": change.changed,
        "neighbours_a": [{"word": word, "score": round(score, 6)} for word, score in change.neighbours_a],
        "neighbours_b": [{"word": word, "score": round(score, 6)} for word, score in change.neighbours_b],
    }


def _write_table(changes: Sequence["Change"]) -> None:
    """A row has the same columns for any number of files."""
    rows = [
        [
            change.word,
            *(number_cell(value) for value in (change.score, *(change.interval or (None, None)))),
            VERDICTS[change.changed],
            " ".join(neighbour.word for neighbour in change.neighbours_a),
            " ".join(neighbour.word for neighbour in change.neighbours_b),
        ]
        for change in changes
    ]
    write_rows(rows, ["word", " score", "   low", "  high", "verdict", "neighbours in A", "neighbours in B"])

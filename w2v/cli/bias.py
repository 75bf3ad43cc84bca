"""w2v bias"""

import sys
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.help import grouped
from w2v.cli.options import PATH, c_option, codec_options, format_option, given, json_option, limit_option
from w2v.cli.output import number_cell, warn, write_json, write_rows
from w2v.cli.plot import title_option
from w2v.cli.queries import check_stdin, listed_words
from w2v.cli.quiet import note
from w2v.errors import W2VWarning, option
from w2v.io.columns import read_word_pairs, read_words
from w2v.io.inputs import listed
from w2v.io.outputs import committing
from w2v.io.patterns import matching_files

if TYPE_CHECKING:
    from w2v.evaluate.bias.removal import Debiased
    from w2v.evaluate.bias.weat import Association
    from w2v.vectors.runs import Run

TEST = "The association test"
AXIS = "Along an axis"

# Each of these options means nothing without the other.
NEEDS = [
    ("groups", "attributes"),
    ("attributes", "groups"),
    ("words", "axis"),
    ("plot", "words"),
    ("title", "plot"),
    ("remove", "axis"),
    ("remove", "output"),
    ("output", "remove"),
    ("keep_words", "remove"),
]
NAMED_MISSING = 3  # words in a warning; --json lists all


@click.command(cls=Command)
@click.argument("vectors", nargs=-1, required=True, type=PATH)
@grouped(
    TEST,
    click.option(
        "--groups",
        nargs=2,
        type=PATH,
        metavar="X Y",
        help="Test the words of these two files, such as names, in place of the published tests.",
    ),
    click.option(
        "--attributes",
        nargs=2,
        type=PATH,
        metavar="A B",
        help="Two files of words that the groups may lean to, such as pleasant and unpleasant ones.",
    ),
    click.option(
        "--seed",
        default=1,
        type=click.IntRange(0),
        metavar="N",
        help="The random seed for the p-values.",
    ),
)
@grouped(
    AXIS,
    click.option(
        "--axis", type=PATH, metavar="PAIRS", help="A direction, as a file with pairs such as `she he`."
    ),
    click.option("--words", type=PATH, help="Place this file's words, one to a line, along the axis."),
    click.option("--plot", type=PATH, help="Draw the words along the axis, as a .png, .svg or .pdf."),
    title_option,
    click.option("--remove", is_flag=True, help="Take the axis out of the vectors, and test them again."),
    c_option("output", "-o", type=PATH, help="The vectors without the axis; the suffix names the format."),
    click.option("--keep-words", type=PATH, help="Do not take the axis out of the words in this file."),
)
@json_option
@limit_option
@format_option
@codec_options
def bias(*, vectors: tuple[str, ...], as_json: bool, encoding: str, errors: str, **options: Any) -> None:
    """Measure the associations that vectors hold.

    Without options it runs the ten published word-embedding association tests (WEAT). Several files, from
    `w2v train --resample`, give each result a 95% interval.

    \b
    Examples:
      w2v bias run-*.bin
      w2v bias vectors.bin --groups cities.txt villages.txt --attributes rich.txt poor.txt
      w2v bias run-*.bin --axis she-he.txt --words jobs.txt --plot jobs.pdf
      w2v bias vectors.bin --axis she-he.txt --remove --keep-words gendered.txt -o neutral.bin
    """
    _check_usage(given(options))
    lists = [*(options["groups"] or ()), *(options["attributes"] or ())]
    lists += [options["axis"], options["words"], options["keep_words"]]
    check_stdin(*vectors, *lists)

    from w2v.vectors.formats.writing import output_files
    from w2v.vectors.runs import open_runs

    if options["plot"] is not None:
        from w2v.plotting.canvas import check_plot

        check_plot(options["plot"])
    files = [file for pattern in vectors for file in matching_files(pattern)]
    if options["remove"] and len(files) > 1:
        raise click.UsageError("--remove takes one vector file")
    with committing([options["plot"], *output_files(options["output"], None)], [*files, *lists]):
        test = {"seed": options["seed"]}
        for name in ("groups", "attributes"):
            test[name] = options[name] and [read_words(path, encoding, errors) for path in options[name]]
        pairs = read_word_pairs(options["axis"], encoding, errors) if options["axis"] else []
        words = listed_words(options["words"], encoding, errors)
        kept = listed_words(options["keep_words"], encoding, errors) or []
        runs = open_runs(files, limit=options["limit"], format=options["format"])
        if options["remove"]:
            _remove(runs, pairs, kept, options["output"], test, as_json)
        elif words is not None:
            _project(runs, pairs, words, options["plot"], options["title"], as_json)
        else:
            _test(runs, test, as_json)


def _check_usage(options: dict[str, Any]) -> None:
    for name, needed in NEEDS:
        if name in options and needed not in options:
            raise click.UsageError(f"{option(name)} needs {option(needed)}")
    if "axis" in options and ("words" in options) == ("remove" in options):
        raise click.UsageError("--axis goes with either --words or --remove")
    if "words" in options and "groups" in options:
        raise click.UsageError("--words and --groups ask for different tables; run the command for each")
    if options.get("output") == "-":
        raise click.UsageError("the tests go to stdout, so name a file for the vectors")


def _test(runs: Sequence["Run"], test: dict[str, Any], as_json: bool) -> None:
    from w2v.evaluate.bias import weat

    results = weat.bias(runs, **test)
    _warn_of_missing(results)
    if as_json:
        write_json(map(asdict, results))
    else:
        header = ["test", "effect", "p-value", "coverage"]
        rows = [[result.test, *_effect_cells(result), f"{result.coverage:.3f}"] for result in results]
        if len(runs) > 1:
            header += ["spread", "   low", "  high"]
            for row, result in zip(rows, results, strict=True):
                row += map(number_cell, (result.spread, *(result.interval or (None, None))))
        _write_tests(rows, header, results)
    if all(result.effect_size is None for result in results):
        sys.exit(1)


def _project(
    runs: Sequence["Run"],
    pairs: list[tuple[str, str]],
    words: list[str],
    plot: str | None,
    title: str | None,
    as_json: bool,
) -> None:
    from w2v.evaluate.bias.axis import project

    projection = project(runs, pairs, words)
    if plot is not None:
        from w2v.plotting.projection import plot_projection

        plot_projection(projection, plot, title=title)
    if as_json:
        write_json(position._asdict() for position in projection.positions)
        return
    rows = [
        [word, *map(number_cell, (score, *(interval or ())))]
        for word, score, interval in projection.positions
    ]
    write_rows(rows, ["word", " score", "   low", "  high"][: len(rows[0])])


def _remove(
    runs: Sequence["Run"],
    pairs: list[tuple[str, str]],
    kept: list[str],
    output: str,
    test: dict[str, Any],
    as_json: bool,
) -> None:
    from w2v.evaluate.bias import removal, weat
    from w2v.vectors.vectors import Vectors

    [(_, original)] = runs
    debiased = removal.debias(original, pairs, keep_words=kept)
    # Without any subwords, which the new file lacks, so that both tests use the same words.
    before = weat.bias(Vectors(original.words, original.table), **test)
    with warnings.catch_warnings(action="ignore", category=W2VWarning):  # they would be the same
        after = weat.bias(debiased.vectors, **test)
    debiased.vectors.save(output)
    _warn_of_missing(before)
    if as_json:
        write_json(
            {"test": old.test, "before": asdict(old), "after": asdict(new)}
            for old, new in zip(before, after, strict=True)
        )
        write_json([{"extremes": debiased.extremes, "before": debiased.before, "after": debiased.after}])
    else:
        rows = [
            [old.test, *_effect_cells(old), f"{old.coverage:.3f}", *_effect_cells(new)]
            for old, new in zip(before, after, strict=True)
        ]
        _write_tests(rows, ["test", "before", "p-value", "coverage", " after", "p-value"], before)
    note(_what_remains(debiased))


def _what_remains(debiased: "Debiased") -> str:
    if debiased.after is None:
        return "There are too few words to measure how well the ends of the axis can still be told apart"
    return (
        f"Of the {debiased.extremes:,} words that lay at the ends of the axis, a classifier still puts "
        f"{debiased.after:.1%} at the right end (before: {debiased.before:.1%}; by chance: 50%)"
    )


def _effect_cells(result: "Association") -> list[str]:
    return [number_cell(result.effect_size), "nan" if result.p_value is None else f"{result.p_value:.5f}"]


def _write_tests(rows: list[list[str]], header: list[str], results: Sequence["Association"]) -> None:
    """A terminal also gets each test's subject."""
    if sys.stdout.isatty():
        rows = [[*row, result.subject] for row, result in zip(rows, results, strict=True)]
    write_rows(rows, [*header, "subject"])


def _warn_of_missing(results: Sequence["Association"]) -> None:
    for result in results:
        if missing := result.missing:
            verdict = "has too few words for a result" if result.effect_size is None else "uses the others"
            examples = listed([repr(word) for word in missing[:NAMED_MISSING]])
            some = "among them " if len(missing) > NAMED_MISSING else ""
            warn(f"test {result.test} lacks {len(missing)} of its words ({some}{examples}), and {verdict}")

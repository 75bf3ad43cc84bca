"""w2v translate"""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.help import grouped
from w2v.cli.options import PATH, codec_options, format_option, given, json_option, limit_option, top_option
from w2v.cli.output import write_json, write_rows
from w2v.cli.queries import check_stdin, query_batches, serve
from w2v.io.columns import read_word_pairs
from w2v.io.outputs import committing
from w2v.settings import OUTPUTS

if TYPE_CHECKING:
    from w2v.transform.translation.evaluation import Evaluation

BAND_NAMES = ["most confident 20%", "second 20%", "third 20%", "fourth 20%", "least confident 20%"]


@click.command(cls=Command)
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--dictionary", type=PATH, help="Learn from this file: a word and a translation on each line.")
@click.option(
    "--identical", is_flag=True, help="Learn from the words that are spelled the same in both files."
)
@click.option("--map", "saved", type=PATH, help="Use the map that --save-map wrote to this file.")
@top_option
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="P",
    help="Give nothing for a word whose best translation is less certain than this.",
)
@grouped(
    OUTPUTS,
    click.option(
        "--test", type=PATH, help="Print how many words of this dictionary are translated correctly."
    ),
    click.option("--save-map", type=PATH, help="Write the learned map to this file, for --map."),
    click.option(
        "--export",
        nargs=2,
        type=PATH,
        metavar="SOURCE TARGET",
        help="Write both languages' vectors to these two files, rotated into one space.",
    ),
)
@grouped(
    "Fitting",
    click.option(
        "--method",
        type=click.Choice(["whitened", "procrustes", "least-squares"]),
        show_default="whitened",
        help="The kind of linear map. If you name whitened or least-squares, --export applies it in place "
        "of a rotation, which changes the cosines within a language.",
    ),
    click.option(
        "--retrieval",
        type=click.Choice(["weighed", "csls", "cosine"]),
        show_default="weighed, or csls with another method",
        help="How to rank translations. csls discounts words that are near everything, "
        "and weighed also uses the words' frequencies.",
    ),
    click.option("--spelling", is_flag=True, help="Favour similar spellings, for related languages."),
    click.option(
        "--refine", is_flag=True, help="Add confident translations to the dictionary, and fit again."
    ),
)
@limit_option
@format_option
@json_option
@codec_options
def translate(
    *,
    source: str,
    target: str,
    words: tuple[str, ...],
    dictionary: str | None,
    identical: bool,
    saved: str | None,
    top: int,
    min_confidence: float,
    test: str | None,
    save_map: str | None,
    export: tuple[str, str] | None,
    limit: int | None,
    format: str | None,
    as_json: bool,
    encoding: str,
    errors: str,
    **fitting: Any,
) -> None:
    """Translate words, given vectors of two languages.

    SOURCE and TARGET are vector files. A map between them is learned from --dictionary or --identical, or
    read from --map. Each answer has a cosine and a confidence. Without a WORD, --test, --save-map or
    --export, each line of stdin is a word.

    \b
    Examples:
      w2v translate en.bin es.bin --dictionary train.txt --test test.txt --save-map en-es.map
      w2v translate en.bin es.bin --map en-es.map cat dog
    """
    if (dictionary is not None) + identical + (saved is not None) != 1:
        raise click.UsageError("give one of --dictionary, --identical and --map")
    if saved is not None and any(fitting.values()):
        raise click.UsageError("a saved map keeps its own method, retrieval, spelling and refinement")
    asks = bool(words) or not (test or save_map or export)
    check_stdin(source, target, dictionary, test, "-" if asks and not words else None)

    from w2v.transform.translation.translator import Translator
    from w2v.vectors.formats.writing import output_files
    from w2v.vectors.vectors import load

    exported = [file for path in export or () for file in output_files(path, None)]
    with committing([save_map, *exported], [source, target, dictionary, saved, test]):
        pairs, test_pairs = (
            None if path is None else read_word_pairs(path, encoding, errors) for path in (dictionary, test)
        )
        spaces = load(source, limit=limit, format=format), load(target, limit=limit, format=format)
        if saved:
            translator = Translator.load(saved, *spaces)
        else:
            translator = Translator.fit(*spaces, pairs, **given(fitting))
        if save_map:
            translator.save(save_map)
        if export:
            for vectors, path in zip(translator.aligned(), export, strict=True):
                vectors.save(path)
    if test_pairs:
        _report(translator.test(test_pairs, min_confidence=min_confidence), as_json)
    if asks:
        serve(
            query_batches(words, translator.source.words, encoding, errors),
            translator.source.terms(),
            lambda word, terms: terms.require_row(word),
            lambda rows: translator.answer(rows, top, min_confidence),
            as_json,
        )


def _report(result: "Evaluation", as_json: bool) -> None:
    if as_json:
        write_json([asdict(result) | {"coverage": result.coverage}])
        return
    groups = {"all": result.overall, "not spelled the same": result.different}
    if sys.stdout.isatty():
        bands, last_column = BAND_NAMES, "lowest confidence"
    else:  # programs find the rows by these names
        bands, last_column = [f"confidence fifth {number}" for number in range(1, 6)], "confidence from"
    groups |= dict(zip(bands, result.bands, strict=True))
    rows = [["group", "words", "coverage", "P@1", "P@5", "P@10", last_column]]
    for name, group in groups.items():
        if group.words:
            coverage = 100 * group.words / result.listed
            percentages = (f"{share:.1f}" for share in (coverage, group.at_1, group.at_5, group.at_10))
            rows.append([name, str(group.words), *percentages, f"{group.least_confidence:.3f}"])
    write_rows(rows)

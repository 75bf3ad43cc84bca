"""w2v translate"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, codec_options, given, json_option, limit_option, top_option
from w2v.cli.output import write_json, write_rows
from w2v.cli.queries import check_stdin, query_batches, serve
from w2v.io.columns import read_word_pairs
from w2v.io.outputs import check_outputs

if TYPE_CHECKING:
    from w2v.transform.translation.evaluation import Evaluation


@click.command(cls=Command)
@click.argument("source", type=PATH)
@click.argument("target", type=PATH)
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option("--dictionary", type=PATH, help="Learn from this file: a word and a translation on each line.")
@click.option("--identical", is_flag=True, help="Learn from the words that both spaces share.")
@click.option("--map", "saved", type=PATH, help="Use what --save-map wrote.")
@click.option(
    "--method",
    type=click.Choice(["whitened", "procrustes", "least-squares"]),
    show_default="whitened",
    help="How to map.",
)
@click.option(
    "--retrieval",
    type=click.Choice(["weighed", "csls", "cosine"]),
    show_default="weighed, or csls with another method",
    help="How to rank; weighed adds the words' frequencies to CSLS.",
)
@click.option("--spelling", is_flag=True, help="Count similar spelling as evidence, for related languages.")
@click.option("--refine", is_flag=True, help="Add confident translations to the dictionary, and fit again.")
@top_option
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), default=0.0, help="Pass over less certain words."
)
@click.option("--test", type=PATH, help="Report the precision on this dictionary.")
@click.option("--save-map", type=PATH, help="Store everything that was fitted.")
@click.option("--export", nargs=2, type=PATH, metavar="SOURCE TARGET", help="Write both spaces, aligned.")
@limit_option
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
    as_json: bool,
    encoding: str,
    errors: str,
    **fitting: Any,
) -> None:
    """Translate words from one vector space to another.

    Each answer has a cosine and a confidence. Without a WORD or another job, each line of stdin is a word.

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
    check_outputs([save_map, *exported], [source, target, dictionary, saved, test])
    pairs, test_pairs = (
        None if path is None else read_word_pairs(path, encoding, errors) for path in (dictionary, test)
    )
    spaces = load(source, limit=limit), load(target, limit=limit)
    translator = (
        Translator.load(saved, *spaces) if saved else Translator.fit(*spaces, pairs, **given(fitting))
    )
    if save_map:
        translator.save(save_map)
    if export:
        for vectors, path in zip(translator.aligned(), export, strict=True):
            vectors.save(path)
    if test_pairs:
        _report(translator.test(test_pairs, min_confidence=min_confidence), as_json)
    if asks:
        serve(
            query_batches(words, spaces[0].words, encoding, errors),
            spaces[0].lookup.require,
            lambda rows: translator.answer(rows, top, min_confidence),
            as_json,
        )


def _report(result: "Evaluation", as_json: bool) -> None:
    if as_json:
        write_json([asdict(result) | {"coverage": result.coverage}])
        return
    groups = {"all": result.overall, "not spelled the same": result.different}
    groups |= {f"confidence fifth {number}": band for number, band in enumerate(result.bands, 1)}
    rows = [
        (
            name,
            str(group.words),
            *(
                f"{share:.1f}"
                for share in (100 * group.words / result.listed, group.at_1, group.at_5, group.at_10)
            ),
            f"{group.least_confidence:.3f}",
        )
        for name, group in groups.items()
        if group.words
    ]
    write_rows([("group", "words", "coverage", "P@1", "P@5", "P@10", "confidence from"), *rows])

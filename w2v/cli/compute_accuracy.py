"""w2v compute-accuracy"""

import os
import stat
import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, codec_options, json_option, method_option, vectors_options
from w2v.cli.output import shown, write, write_json
from w2v.cli.queries import check_stdin
from w2v.cli.quiet import note
from w2v.io.inputs import display_name
from w2v.limits import check_range

if TYPE_CHECKING:
    from w2v.evaluate.analogies import Accuracy, Score


@click.command(cls=Command, name="compute-accuracy")
@vectors_options
@click.argument("threshold", type=click.IntRange(0), default=0)
@click.option(
    "--questions",
    type=PATH,
    help="A file with four words on each line, or 'words' for the bundled questions.",
)
@method_option
@click.option("--case-sensitive", is_flag=True, help="Do not ignore letter case when matching words.")
@click.option(
    "--min-accuracy",
    type=float,
    metavar="PERCENT",
    help="Exit with status 1 if the total accuracy is lower than this.",
)
@json_option
@codec_options
def compute_accuracy(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    threshold: int,
    questions: str | None,
    method: str,
    case_sensitive: bool,
    min_accuracy: float | None,
    as_json: bool,
    encoding: str,
    errors: str,
) -> None:
    """Score vectors on analogy questions.

    THRESHOLD keeps only the first words, as --limit does; 30000 is customary. The questions come from
    --questions, or else from redirected stdin, or else they are the 19,544 of Mikolov et al.

    \b
    Examples:
      w2v compute-accuracy vectors.bin 30000
      w2v compute-accuracy vectors.bin --json < questions-phrases.txt
    """
    if min_accuracy is not None:
        check_range("min_accuracy", min_accuracy, 0.0, 100.0)

    from w2v.evaluate import analogies
    from w2v.vectors.vectors import load

    if questions is None:
        questions = "words" if vectors == "-" or _stdin_is_a_device() else "-"
    check_stdin(vectors, questions)
    if questions == "words":
        source, path = "the bundled questions-words.txt", str(analogies.bundled_questions())
    else:
        source, path = display_name(questions), questions
    asked = analogies.read_questions(path, encoding, errors)
    note(f"Questions from {source}")

    loaded = load(
        vectors,
        limit=min((n for n in (limit, threshold or None) if n is not None), default=None),
        format=format,
    )
    result = analogies.compute_accuracy(loaded, asked, method=method, case_sensitive=case_sensitive)
    if as_json:
        settings = {"vectors": vectors, "words": len(loaded), "questions": source, "method": method}
        write_json([_record(result) | {"settings": settings | {"case_sensitive": case_sensitive}}])
    else:
        write(report(result))
    if min_accuracy is not None and result.total.accuracy < min_accuracy:
        raise click.ClickException(f"the accuracy, {result.total.accuracy:.2f}%, is below {min_accuracy:g}%")


def report(result: "Accuracy") -> str:
    """The C tool's lines."""
    lines = []
    for count, (name, score) in enumerate(result.sections, 1):
        so_far = type(result)(result.sections[:count])
        semantic, syntactic = so_far.split()
        lines += [
            f"{shown(name)}:",
            f"ACCURACY TOP1: {score.accuracy:.2f} %  ({score.correct} / {score.seen})",
            f"Total accuracy: {so_far.total.accuracy:.2f} %"
            f"   Semantic accuracy: {semantic.accuracy:.2f} %"
            f"   Syntactic accuracy: {syntactic.accuracy:.2f} % ",
        ]
    total = result.total
    return "\n".join(
        [*lines, f"Questions seen / total: {total.seen} {total.total}   {total.coverage:.2f} % \n"]
    )


def _record(result: "Accuracy") -> dict[str, Any]:
    def fields(score: "Score") -> dict[str, Any]:
        return asdict(score) | {
            "accuracy": score.accuracy if score.seen else None,
            "coverage": score.coverage,
        }

    totals = {
        name: fields(score) for name in ("total", "semantic", "syntactic") if (score := getattr(result, name))
    }
    return totals | {"sections": [{"name": name} | fields(score) for name, score in result.sections]}


def _stdin_is_a_device() -> bool:
    """A terminal or the null device, and so nothing that the user redirected."""
    return stat.S_ISCHR(os.fstat(sys.stdin.fileno()).st_mode)

"""distance, word-analogy and compute-accuracy"""

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

import click

from w2v.cli.classic.base import BYTES, ClassicCommand, require_file
from w2v.cli.compute_accuracy import compute_accuracy as modern
from w2v.cli.options import PATH
from w2v.cli.output import shown, write
from w2v.io.lines import line_batches, split_words

if TYPE_CHECKING:
    from w2v.vectors.vectors import Vectors

ROWS = 40  # the C tools always print this many


@click.command(cls=ClassicCommand)
@click.argument("file", type=PATH)
def distance(file: str) -> None:
    """Find the nearest words to each line of stdin: `w2v distance`, with the C tool's output."""
    vectors = _load(file)
    for words in _prompt("Enter word or sentence (EXIT to break): "):
        if rows := _find(vectors, words, unknown=-1):
            _write_table(vectors, rows, [], [], "       Cosine distance", floor=-1)


@click.command(cls=ClassicCommand)
@click.argument("file", type=PATH)
def word_analogy(file: str) -> None:
    """Complete each three words on stdin: `w2v analogy`, with the C tool's output."""
    vectors = _load(file)
    for words in _prompt("Enter three words (EXIT to break): "):
        if len(words) < 3:
            write(
                f"Only {len(words)} words were entered.. "
                "three words are needed at the input to perform the calculation\n"
            )
        elif rows := _find(vectors, words, unknown=0):
            _write_table(vectors, rows[1:3], rows[:1], rows[3:], "              Distance", floor=0)


@click.command(cls=ClassicCommand, params=list(modern.params))
@click.pass_context
def compute_accuracy(context: click.Context, /, **options: Any) -> None:
    """Run the analogy test on the questions on stdin: `w2v compute-accuracy`."""
    _require(options["vectors"])
    context.invoke(modern, **options)


def _require(path: str) -> None:
    require_file(path, "Input file not found", 255)


def _load(path: str) -> "Vectors":
    from w2v.vectors.vectors import load

    _require(path)
    return load(path)


def _prompt(prompt: str) -> Iterator[list[str]]:
    write(prompt)
    for line in chain.from_iterable(line_batches("-", **BYTES)):
        if (words := split_words(line) or [""]) == ["EXIT"]:
            return
        yield words
        write(prompt)


def _find(vectors: "Vectors", words: list[str], unknown: int) -> list[int]:
    """The rows of the words as they are written, or none if one is missing."""
    rows = []
    for word in words:
        rows.append(vectors.words.find(word))
        write(f"\nWord: {shown(word)}  Position in vocabulary: {max(rows[-1], unknown)}\n")
        if rows[-1] < 0:
            write("Out of dictionary word!\n")
            return []
    return rows


def _write_table(
    vectors: "Vectors", plus: list[int], minus: list[int], excluded: list[int], title: str, floor: int
) -> None:
    from w2v.vectors.search.queries import Query

    [found] = vectors.answer(vectors.terms(), [Query(plus, minus)], ROWS + len(excluded), "add", None)
    rows = [
        (shown(word), score)
        for word, score in found
        if score > floor and vectors.words.find(word) not in excluded
    ]
    lines = [f"\n{'Word':>50}{title}\n{'-' * 72}\n"]
    blank_rows = [("", floor)] * ROWS
    for word, score in [*rows, *blank_rows][:ROWS]:
        padding = " " * (50 - len(word.encode("utf-8", "surrogateescape")))
        lines.append(f"{padding}{word}\t\t{score:f}\n")
    write("".join(lines))

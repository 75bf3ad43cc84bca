"""The forms of output: a table on a terminal, tab-separated rows elsewhere, or JSON Lines."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click

from w2v.io.outputs import open_output
from w2v.printable import printable


def write(text: str, errors: str = "surrogateescape") -> None:
    """Results are UTF-8 in any locale, and a word that is not comes out as the bytes that it was."""
    write_bytes(text.encode("utf-8", errors))


def write_bytes(data: bytes | memoryview) -> None:
    with open_output("-") as stream:
        stream.write(data)


def write_json(records: Iterable[dict[str, Any]]) -> None:
    # For a lone surrogate, Python's backslash escape is JSON's too.
    write("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), "backslashreplace")


def write_rows(rows: Sequence[Sequence[str]], header: Sequence[str] = ()) -> None:
    """The header is for the terminal only."""
    if not sys.stdout.isatty():
        write("".join(["\t".join(row) + "\n" for row in rows]))
        return
    table = [[printable(cell) for cell in row] for row in (header, *rows) if row]
    widths = [max(map(_width, column)) for column in zip(*table, strict=True)]
    for row in table:
        cells = (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        write("  ".join(cells).rstrip(" ") + "\n")


def write_answers(answers: Sequence[tuple[str, Sequence[Any]]], as_json: bool) -> None:
    """Each answer is a query with its results: named tuples of a word and its numbers."""
    if as_json:
        write_json({"query": query, "results": list(map(_record, results))} for query, results in answers)
    elif sys.stdout.isatty():
        for query, results in answers:
            rows = [[f"  {word}", *(f"{number:6.3f}" for number in numbers)] for word, *numbers in results]
            number_names = results[0]._fields[1:] if results else ()
            write_rows(rows, [query, *(f" {name}" for name in number_names)])
    else:
        lines: list[str] = []
        for query, results in answers:
            if results:
                label = query.replace("\t", " ")
                layout = "\t%s" + "\t%.6f" * (len(results[0]) - 1) + "\n"  # the word, then its numbers
                lines += [label + layout % result for result in results]
        write("".join(lines))


def number_cell(value: float | None) -> str:
    """For `write_rows`. A number that is missing is nan, which programs still read as a number."""
    number = float("nan") if value is None else value
    return f"{number:6.3f}" if sys.stdout.isatty() else f"{number:.6f}"


def warn(message: str) -> None:
    click.echo(f"Warning: {printable(message)}", err=True)


def complain(message: object) -> None:
    """An error after which the command goes on."""
    click.echo(f"Error: {printable(str(message))}", err=True)


def shown(text: str) -> str:
    """`printable` on a terminal, and unchanged for a program."""
    return printable(text) if sys.stdout.isatty() else text


def _record(result: Any) -> dict[str, Any]:
    return {name: value if name == "word" else round(value, 6) for name, value in result._asdict().items()}


def _width(text: str) -> int:
    """In a terminal's columns."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # its import takes a fifth as long as a whole query

    return wcswidth(text)

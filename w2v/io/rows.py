"""Splits the lines of a small table into cells, as people, spreadsheets, pandas and R save them."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from w2v.errors import InputError
from w2v.io.inputs import PathLike, display_name
from w2v.io.lines import line_batches, split_words

SEPARATORS = "\t;,|"  # the first that most lines hold is the table's
SAMPLED_LINES = 1000  # enough to tell which that is
LONGEST_CELL = 100  # lines: beyond that, a quote that is still open was never meant to be closed

# A comment, Excel's hint at the separator, or only empty cells.
NOT_A_ROW = re.compile(r'[ \t]*("?#+ |#+[,;\t]*$|sep=.$)|[,;\t "]*$')
DECIMAL_COMMA = re.compile(r"(?<= )[-+]?\d+,\d+(?= |$)|^[-+]?\d+,\d+(?= )")
SPACED_CELL = re.compile(r'"([^" ][^"]*|)"(?= |$)|([^ \t]+)')


class Row(NamedTuple):
    place: str  # "file, line N"
    cells: list[str]  # without empty ones at the end
    is_delimited: bool  # by one of the separators, so that a cell may hold spaces

    def __str__(self) -> str:
        return repr(" ".join(self.cells)[:60])

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[Row]:
    """Every row but blank ones and comments, which start with "# ". A line without the table's separator
    is split at spaces."""
    name = display_name(path)
    lines = [
        (f"{name}, line {at}", line.rstrip(" \t"))  # a tab at the start follows an empty cell
        for at, line in enumerate(chain.from_iterable(line_batches(path, encoding, errors)), 1)
        if line[:4].isalpha() or not NOT_A_ROW.match(line)  # the first test is only quicker
    ]
    if not lines:
        raise InputError(f"{name} holds no rows")
    step = len(lines) // SAMPLED_LINES + 1
    separator = _separator([line.lstrip(" \t") for _, line in lines[::step]])
    if separator is None:
        return [Row(place, _split_at_spaces(line), False) for place, line in lines]
    return list(_split(lines, separator))


def number(cell: str) -> float | None:
    """The cell's value, if it is a finite number with a decimal point or comma."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) and "_" not in cell else None


def _separator(lines: list[str]) -> str | None:
    for mark in SEPARATORS:
        holding = [line for line in lines if mark in line]
        if mark == ",":
            holding = [line for line in holding if mark in DECIMAL_COMMA.sub("", line)]
        if 2 * len(holding) > len(lines):
            return mark
    return None


def _split(lines: list[tuple[str, str]], separator: str) -> Iterator[Row]:
    [(usual_tabs, _)] = Counter(line.count("\t") for _, line in lines[:SAMPLED_LINES]).most_common(1)
    at = 0
    while at < len(lines):
        place, line = lines[at]
        taken = 1
        if separator not in line:
            yield Row(place, _split_at_spaces(line), is_delimited=False)
        else:
            if '"' in line:
                cells, taken = _split_quoted(lines, at, separator)
                # A quotation may open in one cell and close in the next, in a file that quotes no cells.
                if separator == "\t" and len(cells) <= line.count("\t") == usual_tabs:
                    cells, taken = line.split("\t"), 1
            else:
                cells = line.split(separator)
            cells = [cell.strip(" \t") for cell in cells]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(place, cells, is_delimited=True)
        at += taken


def _split_at_spaces(line: str) -> list[str]:
    if '"' not in line:
        return split_words(line)
    return [quoted or plain for quoted, plain in SPACED_CELL.findall(line)]


def _split_quoted(lines: list[tuple[str, str]], start: int, separator: str) -> tuple[list[str], int]:
    """The cells of the row that begins at lines[start], and the number of lines that it takes."""
    first = lines[start][1]

    def lines_of_row() -> Iterator[str]:
        yield first
        for _, line in lines[start + 1 : start + LONGEST_CELL]:
            if line.count(separator) >= first.count(separator):  # a row of its own
                return
            yield line

    reader = csv.reader(lines_of_row(), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:  # not written as CSV, so a quote is an ordinary character, except around a whole cell
        return [re.sub(r'^ *"(.*)" *$', r"\1", cell) for cell in first.split(separator)], 1

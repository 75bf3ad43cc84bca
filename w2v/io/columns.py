"""Reads small tables of words, as people and spreadsheets save them."""

import csv
import math
import re
import warnings

from w2v.errors import InputError, W2VWarning
from w2v.io.inputs import PathLike, display_name, read_lines, split_words

Rows = list[tuple[str, list[str]]]

HEADING = re.compile(
    r"(?i)((word|term|token|item|source|target|src|tgt|translation|synonym|antonym|related)s?[ _]?)+[12ab]?"
)


def read_rows(path: PathLike, encoding: str = "utf-8", errors: str = "strict", least: int = 2) -> Rows:
    """("file, line N", fields) for each line but blank ones and # comments. Each has `least` fields or more.

    The separator is the first of tab, semicolon and comma that most lines hold, or else spaces.
    """
    lines = [(place, line) for place, line in read_lines(path, encoding, errors) if line.strip(",;\t ")]
    lines = [(place, line) for place, line in lines if not line.startswith(("#", '"#', "sep="))]
    common = (mark for mark in "\t;," if 2 * sum(mark in line for _, line in lines) > len(lines))
    separator = next(common, None)
    rows = []
    for place, line in lines:
        if separator is None or separator not in line:
            fields = split_words(line)
        else:
            try:
                fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error as error:
                raise InputError(f"{place}: {error}") from error
            fields = [field.strip(" ") for field in fields]
        while fields and not fields[-1]:
            fields.pop()
        if 0 < len(fields) < least or "" in fields[:2]:
            raise InputError(f"{place}: expected two columns, but found {line[:60]!r}")
        if fields:
            rows.append((place, fields))
    if not rows:
        raise InputError(f"{display_name(path)} holds no rows")
    return rows


def read_words(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[str]:
    """One word to a line. It may hold anything, even spaces or a #."""
    lines = list(read_lines(path, encoding, errors))
    if len(lines) > 1 and HEADING.fullmatch(lines[0][1]):  # as likely to be meant as a word, so it stays
        message = f"{lines[0][0]}: {lines[0][1]!r} is read as a word; if it is a header, delete it"
        warnings.warn(message, W2VWarning, stacklevel=2)
    return [line for _, line in lines]


def read_word_pairs(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[tuple[str, str]]:
    """Two words to a line. Numbers after them, such as scores, are ignored."""
    rows = read_rows(path, encoding, errors)
    rows = _without_header(rows, is_odd=_has_more_words(rows[0][1]))
    for place, fields in rows:
        if _has_more_words(fields):
            raise InputError(f"{place}: more than two words; give each pair a line, and join phrases with _")
    return [(fields[0], fields[1]) for _, fields in rows]


def read_lexicon(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[list[str]]:
    """A word and its related words on each line."""
    return [fields for _, fields in _without_header(read_rows(path, encoding, errors, least=1))]


def number(field: str) -> float | None:
    """The field's value, if it is a finite number with a decimal point or comma."""
    try:
        value = float(field.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _has_more_words(fields: list[str]) -> bool:
    return any(number(field) is None for field in fields[2:])


def _without_header(rows: Rows, is_odd: bool = False) -> Rows:
    """Where every column holds words, only their names, or an odd shape, give a header away."""
    if len(rows) < 2 or not (is_odd or all(map(HEADING.fullmatch, rows[0][1]))):
        return rows
    place, fields = rows[0]
    message = f"{place}: {' '.join(fields)!r} is skipped as a header; if it is not one, move it down"
    warnings.warn(message, W2VWarning, stacklevel=3)
    return rows[1:]

"""Reads small tables of words, as people and spreadsheets save them."""

import csv
import math

from w2v.errors import InputError
from w2v.inputs import PathLike, display_name, read_lines, split_words


def read_rows(
    path: PathLike, encoding: str = "utf-8", errors: str = "strict", least: int = 2
) -> list[tuple[str, list[str]]]:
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


def read_word_rows(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[list[str]]:
    """A lexicon: a word and its related words on each line."""
    return [fields for _, fields in read_rows(path, encoding, errors, least=1)]


def number(field: str) -> float | None:
    """The field's value, if it is a finite number with a decimal point or comma."""
    try:
        value = float(field.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None

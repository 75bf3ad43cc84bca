"""Finds the delimiter, the header and the columns of a table of vectors, from its first rows."""

import re
from collections.abc import Iterable
from itertools import dropwhile, zip_longest
from typing import NamedTuple

from w2v.vectors.formats.base import LONGEST_ROW_BYTES, VectorInput
from w2v.vectors.formats.cells import split_row
from w2v.vectors.formats.columns import (
    ID_NAMES,
    ROW_NUMBER_NAMES,
    WORD_NAMES,
    Columns,
    Kind,
    find_columns,
    kind_of_cell,
    kind_of_cells,
    list_items,
)
from w2v.vectors.formats.lines import text_start
from w2v.vectors.formats.parse import PADDING

DELIMITERS = b"\t;, "  # in the order in which they are tried
TAB, SPACE = b"\t "
SAMPLED_ROWS = 8
_DECIMAL_COMMA = re.compile(rb"(?i)-?\d+,\d+(e[-+]?\d+)?")


class Layout(NamedTuple):
    delimiter: int
    start: int  # the byte offset of the first row below any header
    word: int | None  # its column
    counts: list[int]  # of the values in each column
    is_plain: bool  # a word and then numbers between blanks, which the GloVe format covers


class _Row(NamedTuple):
    start: int
    cells: list[bytes]


def find_layout(file: VectorInput) -> Layout | None:
    layouts = (_layout(file, delimiter) for delimiter in DELIMITERS)
    return next(filter(None, layouts), None)


def _layout(file: VectorInput, delimiter: int) -> Layout | None:
    rows = _first_rows(file.head, delimiter)
    table = list(dropwhile(lambda row: len(row.cells) < 2, rows))  # without any title
    if 2 * sum(len(row.cells) > 1 for row in table) <= len(table):  # the delimiter is only part of a word
        return None
    first, *others = table
    columns = zip_longest(*(row.cells for row in others or table), fillvalue=b"")
    kinds = [kind_of_cells(_with_points(cells)) for cells in columns]
    del kinds[max(len(row.cells) for row in table[:2]) :]  # a later row that is longer is damaged
    if others and _is_header(first.cells, kinds, delimiter):
        names = [name.decode(errors="replace") for name in first.cells]
        if len(names) == len(kinds) - 1:  # R's write.table has no name for its first column
            names.insert(0, "")
        header, first, kinds = names[: len(kinds)], others[0], kinds[: len(names)]
        if "word" in header:  # its cells may look like anything, such as the list [1]
            kinds[header.index("word")] = "text"
    elif first == rows[0]:
        header, kinds = None, kinds[: len(first.cells)]
    else:
        return None
    word, values = find_columns(file.name, header, kinds)
    if not values or values[-1] >= len(first.cells):
        return None
    counts = [int(column in values) for column in range(len(kinds))]
    if len(values) == 1 and kinds[values[0]] == "list":
        counts[values[0]] = len(list_items(first.cells[values[0]]))
    is_plain = header is None and _is_plain(table, delimiter, Columns(word, values))
    return Layout(delimiter, first.start, word, counts, is_plain)


def _is_plain(rows: list[_Row], delimiter: int, columns: Columns) -> bool:
    """For rows without a header."""
    if delimiter == SPACE:
        return not (columns.word == 1 and _are_row_numbers(rows))
    values = b"\t".join(rows[0].cells[column] for column in columns.values)
    if delimiter == TAB:
        return not columns.word and not re.search(rb"[,\[{]", values)
    return bool(re.match(rb"\d* ", values)) and b"\t" not in values  # the word is such as "1,000" or ","


def _first_rows(head: bytes, delimiter: int) -> list[_Row]:
    text, start, rows = head + PADDING, text_start(head), list[_Row]()
    while start < len(head) and len(rows) < SAMPLED_ROWS:
        cells, end = split_row(text, start, delimiter)
        is_cut = end > LONGEST_ROW_BYTES
        if (cells := without_empty_end(cells)) and not is_cut and not cells[0].startswith(b"sep="):
            rows.append(_Row(start, cells))
        start = end
    return rows


def without_empty_end(cells: list[bytes]) -> list[bytes]:
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _with_points(cells: Iterable[bytes]) -> Iterable[bytes]:
    return (cell.replace(b",", b".") if _DECIMAL_COMMA.fullmatch(cell) else cell for cell in cells)


def _is_header(cells: list[bytes], kinds: list[Kind], delimiter: int) -> bool:
    """Names above the numbers; or 0, 1, 2, as a data frame calls columns that have no name."""
    if "list" not in kinds and not {"integer", "decimal"} & set(kinds[1:]):
        return False
    cells = list(_with_points(cells))
    if "list" in map(kind_of_cell, cells):
        return False
    numbers = [float(cell) for cell in cells if kind_of_cell(cell) != "text"]
    if not numbers:
        return len(kinds) - len(cells) in (0, 1)
    from_zero, from_one = list(range(len(numbers))), list(range(1, len(numbers) + 1))
    is_known = cells[0].decode(errors="replace").lower() in WORD_NAMES | ID_NAMES | ROW_NUMBER_NAMES
    is_counting = numbers == from_zero and len(numbers) > 1 and "decimal" in kinds
    is_unlike_a_vector = is_counting and "decimal" not in map(kind_of_cell, cells)
    if delimiter == SPACE:
        return is_known and is_unlike_a_vector
    return is_unlike_a_vector or (is_known and numbers in (from_zero, from_one))


def _are_row_numbers(rows: list[_Row]) -> bool:
    firsts = [row.cells[0] for row in rows]
    return len(rows) > 1 and any(
        firsts == [b"%d" % (base + at) for at in range(len(rows))] for base in (0, 1)
    )

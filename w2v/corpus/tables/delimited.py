"""CSV and TSV. Cells are never converted, so 007 stays 007."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.csv

from w2v.corpus.options import ALL_CELLS, CorpusOptions
from w2v.corpus.tables.quoting import DelimitedBlock, whole_rows
from w2v.corpus.tables.table import SAMPLE_ROWS, arrow_buffer, check_distinct, nested_column
from w2v.errors import InputError, W2VWarning, option
from w2v.io.inputs import BLOCK_BYTES, HEAD_BYTES, Source
from w2v.io.lines import MAX_UNBROKEN_BYTES, count_lines, cut_blocks, utf8_blocks

SEPARATORS = "\t;,|"  # the first wins a tie, because a comma may be a decimal mark
MOST_TITLE_ROWS = 20

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_UNBROKEN_BYTES))


class DelimitedRow(NamedTuple):
    line: int  # where it starts
    cells: list[str]  # as Latin-1, which keeps any bytes as they are


class DelimitedTable:
    def __init__(self, source: Source, format: str, options: CorpusOptions) -> None:
        self.name, self.is_ragged = source.name, ALL_CELLS in options.field
        pieces = utf8_blocks(source, options.encoding, options.errors)
        lines = cut_blocks(pieces, b"\n", BLOCK_BYTES, self.name)
        head = bytes(next(lines, b""))
        if declared := re.match(rb'"?sep=([\t -~])"?(?=[\r\n])', head):  # Excel's
            self.separator, head = declared[1].decode(), head[declared.end() :]
        else:
            self.separator = "\t" if format == "tsv" else self._guess_separator(head, options)

        blocks = whole_rows(chain([head], lines), self.separator, self.name)
        start = list(islice(blocks, 2))  # the first may hold only the header, if a long row follows it
        has_quoting = all(block.has_quoting for block in start)
        first = DelimitedBlock(b"".join(block.data for block in start), 1, has_quoting)
        rows = list(islice(_rows(first, self.separator), SAMPLE_ROWS))
        header = None if options.no_header else self._find_header(rows, options)
        if header is None:
            widths = [len(row.cells) for row in (rows if self.is_ragged else rows[:1])]
            self.fields = [str(number) for number in range(1, max(widths, default=0) + 1)]
        else:
            self.fields = [_unicode(cell).strip() for cell in header.cells]
            rows = [row for row in rows if row.line > header.line]
            skipped = rows[0].line - 1 if rows else count_lines(first.data) + 1
            body = b"".join(first.data.splitlines(keepends=True)[skipped:])
            first = DelimitedBlock(body, skipped + 1, has_quoting)
        self._blocks = chain([first], blocks)
        self.sample = {
            field: [_unicode(row.cells[column]) for row in rows if column < len(row.cells)]
            for column, field in enumerate(self.fields)
        }

    def blocks(self, fields: Sequence[str]) -> Iterator[DelimitedBlock]:
        check_distinct(self.name, fields, among=self.fields)
        return self._blocks

    def parse(self, block: DelimitedBlock, fields: Sequence[str]) -> list[pa.Array]:
        if not self.is_ragged:
            with suppress(pa.ArrowInvalid):
                return self._parse_quickly(block, [str(self.fields.index(field)) for field in fields])
        return self._parse_by_rows(block, fields)

    def _parse_quickly(self, block: DelimitedBlock, columns: list[str]) -> list[pa.Array]:
        table = pyarrow.csv.read_csv(
            arrow_buffer(block.data),
            pyarrow.csv.ReadOptions(
                use_threads=False,
                block_size=len(block.data) + 1,
                column_names=list(map(str, range(len(self.fields)))),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char='"' if block.has_quoting else False,
                newlines_in_values=True,
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=sorted(set(columns)), column_types=dict.fromkeys(columns, pa.binary())
            ),
        )
        return [nested_column(table, [column]) for column in columns]

    def _parse_by_rows(self, block: DelimitedBlock, fields: Sequence[str]) -> list[pa.Array]:
        """For what Arrow does not do: ragged rows, lines of spaces, and the line of a broken row."""
        named = {field: self.fields.index(field) for field in fields if field != ALL_CELLS}
        taken = set(named.values())
        least, most = max(taken, default=0) + 1, len(block.data)
        if not self.is_ragged:
            least = most = len(self.fields)
        rows = []
        for line, cells in _rows(block, self.separator):
            if not least <= len(cells) <= most:
                raise InputError(f"{self.name}, line {line}: expected {least} cells, but found {len(cells)}")
            rows.append([cell.encode("latin-1") for cell in cells])

        def column(field: str) -> pa.Array:
            if field != ALL_CELLS:
                return pa.array([row[named[field]] for row in rows], pa.binary())
            others = (
                [[cell for at, cell in enumerate(row) if at not in taken] for row in rows] if taken else rows
            )
            return pa.array(others, pa.list_(pa.binary()))

        return list(map(column, fields))

    def _guess_separator(self, head: bytes, options: CorpusOptions) -> str:
        """Excel's depends on the country. It is one that finds the named fields, and of those the one that
        splits most of the first rows evenly."""
        start = DelimitedBlock(head[:HEAD_BYTES], 1, True)

        def rows_split(separator: str) -> int:
            widths = [len(row.cells) for row in islice(_rows(start, separator), SAMPLE_ROWS)]
            split = [width for width in widths if width > 1]
            if self.is_ragged:
                return len(split)
            even = max(map(split.count, set(split)), default=0)
            splits_header = bool(widths) and widths[0] > 1
            return even if splits_header or 2 * even > len(widths) else 0

        fitting = [
            mark for mark in SEPARATORS if not options.no_header and _row_naming(_rows(start, mark), options)
        ]
        best = max(fitting or SEPARATORS, key=rows_split)
        return best if rows_split(best) else ","

    def _find_header(self, rows: list[DelimitedRow], options: CorpusOptions) -> DelimitedRow | None:
        """The first row that has every field that the user named, since a title may stand above it."""
        rows = [row for row in rows if any(row.cells)]
        if not rows:
            return None
        if self.is_ragged and not options.named_fields():
            # Files of baskets seldom have a header. Its names would not come again as items.
            items = {cell.strip(" ") for row in rows[1:] for cell in row.cells if cell}
            if any(cell.strip(" ") in items for cell in rows[0].cells):
                return None
            message = f"{self.name}, line {rows[0].line} is skipped as a header; if it is not one, add "
            warnings.warn(message + option("no_header", True), W2VWarning, stacklevel=2)
        return _row_naming(rows, options) or rows[0]


def _row_naming(rows: Iterable[DelimitedRow], options: CorpusOptions) -> DelimitedRow | None:
    named = {name.casefold() for name in options.named_fields()}
    for row in islice(rows, MOST_TITLE_ROWS):
        if named <= {_unicode(cell).strip().casefold() for cell in row.cells}:
            return row
    return None


def _rows(block: DelimitedBlock, separator: str) -> Iterator[DelimitedRow]:
    """Those that are not blank."""
    lines = io.StringIO(block.data.decode("latin-1"), newline="")
    quoting: Any = csv.QUOTE_MINIMAL if block.has_quoting else csv.QUOTE_NONE
    reader, line = csv.reader(lines, delimiter=separator, quoting=quoting), block.first_line
    for cells in reader:
        if len(cells) > 1 or (cells and (not cells[0] or cells[0].strip(" \t"))):
            yield DelimitedRow(line, cells)
        line = block.first_line + reader.line_num


def _unicode(cell: str) -> str:
    return cell.encode("latin-1").decode(errors="replace")

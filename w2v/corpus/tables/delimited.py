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
from w2v.corpus.tables.table import SAMPLE_ROWS, arrow_buffer, nested_column
from w2v.errors import InputError, W2VWarning, option
from w2v.io.inputs import BLOCK_BYTES, HEAD_BYTES, Source
from w2v.io.lines import MAX_UNBROKEN_BYTES, count_lines, cut_blocks, utf8_blocks

SEPARATORS = "\t;,|"  # the first wins a tie, because a comma may be a decimal mark
MOST_TITLE_ROWS = 20

csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_UNBROKEN_BYTES))


class DelimitedBlock(NamedTuple):
    data: bytes
    first_line: int
    has_quoting: bool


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
            self.separator = "\t" if format == "tsv" else self._guess_separator(head)

        blocks = self._whole_rows(chain([head], lines))
        start = list(islice(blocks, 2))  # the first may hold only the header, if a long row follows it
        first = DelimitedBlock(
            b"".join(block.data for block in start), 1, all(block.has_quoting for block in start)
        )
        rows = list(islice(_rows(first, self.separator), SAMPLE_ROWS))
        header = None if options.no_header else self._find_header(rows, options)
        if header is None:
            widths = [len(row.cells) for row in (rows if self.is_ragged else rows[:1])]
            self.fields = [str(number) for number in range(1, max(widths, default=0) + 1)]
        else:
            self.fields = [_unicode(cell).strip() for cell in header.cells]
            rows = [row for row in rows if row.line > header.line]
            skipped = rows[0].line - 1 if rows else count_lines(first.data) + 1
            first = DelimitedBlock(
                b"".join(first.data.splitlines(True)[skipped:]), skipped + 1, first.has_quoting
            )
        self._blocks = chain([first], blocks)
        self.sample = {
            field: [_unicode(row.cells[column]) for row in rows if column < len(row.cells)]
            for column, field in enumerate(self.fields)
        }

    def blocks(self, fields: Sequence[str]) -> Iterator[DelimitedBlock]:
        for field in fields:
            if self.fields.count(field) > 1:
                raise InputError(f"{self.name} has several fields called {field!r}; rename one")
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

    def _guess_separator(self, head: bytes) -> str:
        """The one that splits most of the first rows evenly. Excel's depends on the country."""
        start = DelimitedBlock(head[:HEAD_BYTES], 1, True)

        def rows_split(separator: str) -> int:
            widths = [len(row.cells) for row in islice(_rows(start, separator), SAMPLE_ROWS)]
            split = [width for width in widths if width > 1]
            if self.is_ragged:
                return len(split)
            even = max(map(split.count, set(split)), default=0)
            return even if 2 * even > len(widths) or widths[:1] > [1] else 0

        best = max(SEPARATORS, key=rows_split)
        return best if rows_split(best) else ","

    def _find_header(self, rows: list[DelimitedRow], options: CorpusOptions) -> DelimitedRow | None:
        """The first row that has every field that the user named, since a title may stand above it."""
        named = {name.casefold() for name in options.named_fields()}
        rows = [row for row in rows if any(row.cells)]
        if not rows:
            return None
        if self.is_ragged and not named:
            # Files of baskets seldom have a header. Its names would not come again as items.
            items = {cell.strip(" ") for row in rows[1:] for cell in row.cells if cell}
            if any(cell.strip(" ") in items for cell in rows[0].cells):
                return None
            message = f"{self.name}, line {rows[0].line} is skipped as a header; if it is not one, add "
            warnings.warn(message + option("no_header", True), W2VWarning, stacklevel=2)
        for row in rows[:MOST_TITLE_ROWS]:
            if named <= {_unicode(cell).strip().casefold() for cell in row.cells}:
                return row
        return rows[0]

    def _whole_rows(self, blocks: Iterable[bytes | bytearray]) -> Iterator[DelimitedBlock]:
        """Regroups whole lines into whole rows, and checks the quotes.

        Arrow accepts a quote that is never closed, and takes all the rows after it for one cell.
        """
        quoted_rows = _well_quoted(self.separator, within_quotes=b'[^"]')
        quoted_lines = _well_quoted(self.separator, within_quotes=b'[^"\\r\\n]')
        rest, line, has_quoting = b"", 1, True
        for block in blocks:
            data = rest + block
            end = len(data)
            if has_quoting and b'"' in data:
                # Many programs write TSV without quoting. There, a quote that its line leaves open is text.
                if self.separator == "\t" and not _matches_all(quoted_lines, data) and _has_even_tabs(data):
                    has_quoting = False
                else:
                    end = self._end_of_rows(data, quoted_rows, line)
            if end:
                yield DelimitedBlock(data[:end], line, has_quoting)
            rest, line = data[end:], line + count_lines(data[:end])
        if rest:
            raise InputError(f"{self.name}, line {line}: a quote in this row is never closed")

    def _end_of_rows(self, data: bytes, quoted_rows: re.Pattern[bytes], line: int) -> int:
        """Where the last whole row ends. A quoted cell may go on in the next block."""
        match = quoted_rows.match(data)
        assert match
        if match.end() == len(data):
            return len(data)
        is_closed = re.match(rb'"(?:[^"]++|"")*+"', data[match.end() :])
        if is_closed or len(data) > MAX_UNBROKEN_BYTES:
            line += count_lines(data[: match.end()])
            raise InputError(
                f"{self.name}, line {line}: a cell starts with a quote, but does not end with one"
            )
        return max(match.end("row_end"), 0)


def _well_quoted(separator: str, within_quotes: bytes) -> re.Pattern[bytes]:
    """Matches up to the first cell that starts with a quote and does not end with one."""
    edge = re.escape(separator.encode()) + rb"\r\n"
    quoted_cell = rb'(?<![^%b])"%b*+(?:""%b*+)*"(?![^%b])' % (edge, within_quotes, within_quotes, edge)
    inner_quote = rb'(?<=[^%b])"' % edge  # as in: a 5" nail
    return re.compile(rb'(?:(?P<row_end>[^"]*[\r\n])|[^"]++|%b|%b)*' % (quoted_cell, inner_quote))


def _matches_all(pattern: re.Pattern[bytes], data: bytes) -> bool:
    """Unlike `fullmatch`, it does not try other ways to match when it falls short."""
    match = pattern.match(data)
    return match is not None and match.end() == len(data)


def _has_even_tabs(data: bytes) -> bool:
    return len({line.count(b"\t") for line in data.splitlines() if line}) == 1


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

"""Cuts CSV and TSV into blocks of whole rows, and checks their quotes.

Arrow accepts a quote that is never closed, and takes all the rows after it for one cell.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from w2v.errors import InputError
from w2v.io.lines import MAX_UNBROKEN_BYTES, count_lines


class DelimitedBlock(NamedTuple):
    data: bytes
    first_line: int
    has_quoting: bool


def whole_rows(blocks: Iterable[bytes | bytearray], separator: str, name: str) -> Iterator[DelimitedBlock]:
    """Regroups blocks of whole lines. A quoted cell may go on in the next block."""
    quoted_rows = _well_quoted(separator, within_quotes=b'[^"]')
    rest, line, has_quoting = b"", 1, True
    for block, following in pairwise(chain(blocks, [b""])):
        data = rest + block
        end = len(data)
        if has_quoting and b'"' in data:
            match = _match(quoted_rows, data)
            unmatched = data[match.end() :]
            is_broken = bool(re.match(rb'"(?:[^"]++|"")*+"', unmatched))  # it closes, but not at a cell's end
            is_left_open = bool(unmatched) and not following
            if separator == "\t" and _is_unquoted_tsv(data, has_fault=is_broken or is_left_open):
                has_quoting = False
            elif is_broken or (unmatched and len(data) > MAX_UNBROKEN_BYTES):
                line += count_lines(data[: match.end()])
                raise _bad_quote(name, line, "a cell starts with a quote, but does not end with one", data)
            elif unmatched:
                end = max(match.end("row_end"), 0)
        if end:
            yield DelimitedBlock(data[:end], line, has_quoting)
        rest, line = data[end:], line + count_lines(data[:end])
    if rest:
        raise _bad_quote(name, line, "a quote in this row is never closed", rest)


def _is_unquoted_tsv(data: bytes, has_fault: bool) -> bool:
    """Many programs write TSV without quoting. There, a quote that its line leaves open is text."""
    if _match(_QUOTED_TSV_LINES, data).end() == len(data):
        return False
    tabs = {line.count(b"\t") for line in data.splitlines() if line}
    # A cell of several lines makes them differ in their tabs, unless there is only one column.
    return has_fault if tabs == {0} else len(tabs) == 1


def _well_quoted(separator: str, within_quotes: bytes) -> re.Pattern[bytes]:
    """Matches up to the first cell that starts with a quote and does not end with one."""
    edge = re.escape(separator.encode()) + rb"\r\n"
    quoted_cell = rb'(?<![^%b])"%b*+(?:""%b*+)*"(?![^%b])' % (edge, within_quotes, within_quotes, edge)
    inner_quote = rb'(?<=[^%b])"' % edge  # as in: a 5" nail
    return re.compile(rb'(?:(?P<row_end>[^"]*[\r\n])|[^"]++|%b|%b)*' % (quoted_cell, inner_quote))


_QUOTED_TSV_LINES = _well_quoted("\t", within_quotes=rb'[^"\r\n]')


def _match(pattern: re.Pattern[bytes], data: bytes) -> re.Match[bytes]:
    """These patterns match at least nothing. `fullmatch` would try every other way when one falls short."""
    match = pattern.match(data)
    assert match
    return match


def _bad_quote(name: str, line: int, fault: str, data: bytes) -> InputError:
    if b'\\"' in data:
        fault += """; if quotes are written \\" as by Spark, save it with escape='"', or as Parquet"""
    return InputError(f"{name}, line {line}: {fault}")

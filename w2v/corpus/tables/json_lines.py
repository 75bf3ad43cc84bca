"""JSON Lines. Numbers stay as they are written."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.json

from w2v.corpus.options import CorpusOptions
from w2v.corpus.tables.table import SAMPLE_ROWS, arrow_buffer, nested_column
from w2v.errors import InputError
from w2v.io.inputs import BLOCK_BYTES, Source
from w2v.io.lines import count_lines, cut_blocks, split_lines, utf8_blocks

KeyPath = tuple[str, ...]  # the keys that lead to a field


class JsonNumber(str):
    """A JSON number, as written."""


class JsonBlock(NamedTuple):
    data: bytearray
    first_line: int


# Python writes a missing number as NaN.
_decode = json.JSONDecoder(
    parse_int=JsonNumber, parse_float=JsonNumber, parse_constant=lambda _: None, strict=False
).decode


class JsonLinesTable:
    def __init__(self, source: Source, options: CorpusOptions) -> None:
        self.name = source.name
        blocks = self._numbered(utf8_blocks(source, options.encoding, options.errors))
        first = list(islice(blocks, 1))
        self._blocks = chain(first, blocks)
        self.rows_are_lists = bool(first) and first[0].data.lstrip().startswith(b"[")
        self.sample: dict[str, list[Any]] = {}
        self.paths: dict[str, KeyPath] = {}
        named = options.named_fields()
        for count, (_, row) in enumerate(chain.from_iterable(map(self._rows, first)), 1):
            for path, value in _leaves(row):
                self.paths.setdefault(field := ".".join(path), path)
                self.sample.setdefault(field, []).append(value)
            if count >= SAMPLE_ROWS and named <= self.sample.keys():
                break
        self.schema: pa.Schema | None = None

    def blocks(self, fields: Sequence[str]) -> Iterator[JsonBlock]:
        types = {self.paths[field]: _arrow_type(self.sample[field]) for field in fields}
        if None not in types.values() and "".join(fields).isprintable():  # Arrow takes only UTF-8 names
            self.schema = pa.schema(_nested_fields(types))
        return self._blocks

    def parse(self, block: JsonBlock, fields: Sequence[str]) -> list[pa.Array]:
        """Arrow is quick, but needs each field to keep one type, and does not give a broken row's line."""
        # Arrow would take a row that is `null` for an object, and can crash on it.
        are_objects = block.data.startswith(b"{") and b"\nnull" not in block.data
        if self.schema is not None and are_objects and not self.rows_are_lists:
            with suppress(pa.ArrowInvalid):
                table = pyarrow.json.read_json(
                    arrow_buffer(block.data),
                    pyarrow.json.ReadOptions(use_threads=False, block_size=len(block.data) + 1),
                    pyarrow.json.ParseOptions(self.schema, unexpected_field_behavior="ignore"),
                )
                return [nested_column(table, self.paths[field]) for field in fields]
        rows = list(self._rows(block))
        return [self._column(rows, field) for field in fields]

    def _numbered(self, pieces: Iterator[bytes]) -> Iterator[JsonBlock]:
        line = 1
        for data in cut_blocks(pieces, b"\n", BLOCK_BYTES, self.name):
            yield JsonBlock(data, line)
            line += count_lines(data)

    def _rows(self, block: JsonBlock) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each line that is not blank, with its number."""
        lines = split_lines(block.data.decode("utf-8", "surrogateescape"))
        for number, line in enumerate(lines, block.first_line):
            if not line or line.isspace():
                continue
            try:
                row = _decode(line.removeprefix("\ufeff"))
            except (json.JSONDecodeError, RecursionError) as error:
                fault = getattr(error, "msg", "it is nested too deeply").removesuffix(" at")
                raise InputError(f"{self.name}, line {number} is not valid JSON: {fault}") from error
            if self.rows_are_lists:
                row = {"tokens": row}
            elif not isinstance(row, dict):
                raise InputError(f'{self.name}, line {number}: expected an object, such as {{"text": "..."}}')
            yield number, row

    def _column(self, rows: list[tuple[int, dict[str, Any]]], field: str) -> pa.Array:
        cells: list[Any] = []
        for number, row in rows:
            value: Any = row
            for key in self.paths[field]:
                value = value.get(key) if isinstance(value, dict) else None
            items = value if isinstance(value, list) else [value]
            if any(isinstance(item, dict | list) for item in items):
                raise InputError(f"{self.name}, line {number}: {field} is neither text nor a list of tokens")
            cells.append(list(map(_as_bytes, value)) if value is items else _as_bytes(value))
        if not any(isinstance(cell, list) for cell in cells):
            return pa.array(cells, pa.binary())
        return pa.array(
            [cell.split() if isinstance(cell, bytes) else cell for cell in cells], pa.list_(pa.binary())
        )


def _as_bytes(value: str | bool | None) -> bytes | None:
    if value is None:
        return None
    if isinstance(value, bool):
        return json.dumps(value).encode()
    try:
        return value.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:  # half of an emoji, where a text was cut short
        return re.sub("[\ud800-\udfff]", "\ufffd", value).encode()


def _leaves(row: dict[str, Any], above: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key), value


def _arrow_type(values: list[Any]) -> pa.DataType | None:
    """The type in which Arrow reads such values without changing them, if there is one."""
    values = [value for value in values if value is not None]
    if values and all(isinstance(value, list) for value in values):
        item_type = _arrow_type(list(chain.from_iterable(values)))
        return pa.list_(item_type) if item_type in (pa.string(), pa.int64()) else None
    if all(type(value) is str for value in values):
        return pa.string()
    if all(isinstance(value, JsonNumber) and value.lstrip("-").isdigit() for value in values):
        return pa.int64()
    return None


def _nested_fields(types: dict[KeyPath, pa.DataType]) -> list[pa.Field]:
    fields = []
    for key in dict.fromkeys(path[0] for path in types):
        below = {path[1:]: kind for path, kind in types.items() if path[0] == key}
        kind = below.pop((), None)
        fields.append(pa.field(key, pa.struct(_nested_fields(below)) if below else kind))
    return fields

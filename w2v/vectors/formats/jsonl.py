"""JSON Lines: {"word":"cat","vector":[1,2,3]} on each line."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from w2v.errors import InputError
from w2v.io.lines import count_lines
from w2v.parallel import ordered_map
from w2v.vectors.formats.base import (
    Batch,
    Content,
    Parsed,
    VectorInput,
    VectorOutput,
    check_size,
    word_not_utf8,
)
from w2v.vectors.formats.columns import Kind, find_columns
from w2v.vectors.formats.encode import encode_rows
from w2v.vectors.formats.json_lists import cut_lists
from w2v.vectors.formats.lines import fields, line_blocks, next_line, text_start, value_fault
from w2v.vectors.formats.parse import PADDING, parse_lines
from w2v.vectors.storage.table import Table

_NOT_JSON = (ValueError, RecursionError)
_BAD_RECORD = (*_NOT_JSON, KeyError, TypeError, AttributeError)  # or a field is missing or mistyped
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode  # ids stay as written
_quote = json.JSONEncoder(ensure_ascii=False).encode
_KINDS: dict[type, Kind] = {str: "text", int: "integer", float: "decimal", type(None): "text"}


def read(file: VectorInput) -> Content:
    try:
        record = json.loads(next_line(file.head)[0].decode("utf-8", "surrogateescape"))
    except _NOT_JSON:
        record = None
    names = list(record) if isinstance(record, dict) else []
    kinds = [_kind(_unwrapped(record[name])) for name in names]
    has_words = "text" in kinds or "integer" in kinds
    word, values = find_columns(file.name, names, kinds) if has_words else (None, [])
    if word is None or not values:
        raise InputError(
            f"{file.name} is not a vector file: it is JSON, "
            'but its lines are not like {"word": "cat", "vector": [1, 2]}'
        )
    is_list = kinds[values[0]] == "list"
    size = len(_unwrapped(record[names[values[0]]])) if is_list else len(values)
    check_size(file.name, size)
    parser = _Parser(names[word], [names[column] for column in values], is_list, size)
    return Content(size, _rows(file, parser))


def write(output: VectorOutput) -> None:
    def encode(batch: Batch) -> memoryview:
        words = "".join([f'{{"word":{_quote(word)}\n' for word in batch.words.decode().split("\n")[:-1]])
        matrix = batch.table.matrix()
        return encode_rows(
            words.encode(), matrix, "text", after_word=b',"vector":[', separator=b",", end=b"]}\n"
        )

    output.write_rows(encode)


unfit_word = word_not_utf8


def _unwrapped(value: Any) -> Any:
    """Spark writes a dense vector as {"type": 1, "values": [...]}."""
    return value["values"] if isinstance(value, dict) and value.keys() == {"type", "values"} else value


def _kind(value: Any) -> Kind:
    if isinstance(value, list):
        return "list" if value and type(value[0]) in (int, float) else "other"
    return _KINDS.get(type(value), "other")


class _Parser:
    def __init__(self, word: str, values: list[str], is_list: bool, size: int) -> None:
        self.word, self.values, self.is_list, self.size = word, values, is_list, size

    def __call__(self, block: bytearray) -> tuple[Parsed, int, str | None]:
        """The rows; the lines passed; and what is wrong with the next, if anything."""
        if self.is_list and (parsed := self._parse_in_bulk(block)):
            return parsed, count_lines(block), None
        return self._parse_by_lines(block.splitlines())

    def _parse_in_bulk(self, block: bytearray) -> Parsed | None:
        """None if any line is out of the ordinary."""
        name = self.values[0]
        if cut := cut_lists(block + PADDING, _quote(name).encode(errors="replace"), self.size):
            rest, rows = cut
            with suppress(*_BAD_RECORD):
                records = _decode(f"[{rest[:-1].decode('utf-8', 'surrogateescape')}]")
                # A field of that name may also lie deeper in a record, and have been cut instead.
                if [record[name] for record in records] == [[]] * len(rows):
                    return Parsed.of(Table.of(rows), list(map(self._word_of, records)))
        return None

    def _parse_by_lines(self, lines: list[bytearray]) -> tuple[Parsed, int, str | None]:
        words, numbers, places = [], [], []
        passed, fault = len(lines), None
        for place, line in enumerate(lines):
            if line and not line.isspace():
                try:
                    record = _decode(line.decode("utf-8", "surrogateescape"))
                    word, values = self._word_of(record), self._values_of(record)
                except _BAD_RECORD:
                    passed = place
                    fault = f"expected JSON with the fields {self.word!r} and {self.values[0]!r}"
                    break
                words.append(word)
                numbers.append(values)
                places.append(place)
        _, rows, good, bad = parse_lines(b"\n".join(numbers) + PADDING, self.size, has_words=False)
        if bad >= 0:
            passed, fault = places[good], value_fault(fields(numbers[good]), self.size)
        return Parsed.of(Table.of(rows), words[: len(rows)]), passed, fault

    def _word_of(self, record: Any) -> bytes:
        return (record[self.word] or "").encode("utf-8", "surrogateescape")

    def _values_of(self, record: Any) -> bytes:
        """As they were written, with spaces between them."""
        cells = [record[name] for name in self.values]
        items = _unwrapped(cells[0]) if self.is_list else cells
        if not isinstance(items, list):
            raise TypeError("no list")
        values = " ".join(item if isinstance(item, str) else _quote(item) for item in items)
        if not values.strip():  # it would pass for a blank line
            raise ValueError("no values")
        return values.encode("unicode_escape")


def _rows(file: VectorInput, parser: _Parser) -> Iterator[Parsed]:
    line = 1
    for parsed, passed, fault in ordered_map(parser, line_blocks(file, text_start(file.head))):
        yield parsed
        line += passed
        if fault:
            raise InputError(f"{file.name}, line {line}: {fault}")

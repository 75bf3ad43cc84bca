"""Turns Arrow columns into lines of text, without the GIL."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from w2v.arrays import Mask
from w2v.corpus.tables.table import BadRow
from w2v.io.arrow import array_of, as_strings, is_list, numbers_of, string_buffers, strings_of

NOTHING, SPACE = strings_of(np.array([0, 0, 1], np.int32), b" ")


def without_point_zero(column: pa.Array, field: str) -> pa.Array:
    return pc.replace_substring_regex(_spelled(column, field), r"^(-?\d+)\.0$", r"\1")


def as_keys(column: pa.Array, field: str) -> pa.Array:
    """Each value on one line, and without the spaces that follow a comma in some files."""
    return _replaced(pc.ascii_trim_whitespace(_spelled(column, field)), b"\r\n", b" ")


def as_tokens(column: pa.Array, field: str) -> pa.Array:
    """The same, as one token each."""
    return _replaced(as_keys(column, field), b" \t", b"_")


def as_text(column: pa.Array, field: str, is_token: bool) -> pa.Array:
    """Each cell as part of a line. A list holds tokens."""
    if not is_list(column.type):
        return as_tokens(column, field) if is_token else _replaced(_spelled(column, field), b"\r\n", b" ")
    lengths = numbers_of(pc.list_value_length(column))
    offsets = array_of(np.append(0, np.cumsum(lengths)).astype(np.int32))
    return pc.binary_join(pa.ListArray.from_arrays(offsets, as_tokens(column.flatten(), field)), SPACE)


def is_empty(strings: pa.Array) -> Mask:
    offsets, _ = string_buffers(strings)
    return np.asarray(offsets[1:] == offsets[:-1])


def as_lines(columns: Sequence[pa.Array]) -> bytes:
    """A line for each row, with a space between its cells."""
    offsets, data = string_buffers(pc.binary_join_element_wise(*columns, NOTHING, SPACE))
    data = data.copy()
    data[offsets[1:] - 1] = ord("\n")  # in place of the last space
    return data.tobytes()


def _spelled(column: pa.Array, field: str) -> pa.Array:
    """Each value as it would be written, and "" for a null."""
    if (strings := as_strings(column)) is None:
        raise BadRow(0, f"{field} is of type {column.type}, which cannot be read as text here")
    return pc.coalesce(strings, NOTHING)


def _replaced(strings: pa.Array, unwanted: bytes, substitute: bytes) -> pa.Array:
    offsets, data = string_buffers(strings)
    found = np.logical_or.reduce([data == byte for byte in unwanted])
    if not found.any():
        return strings
    data = data.copy()
    data[found] = ord(substitute)
    return strings_of(offsets, data)

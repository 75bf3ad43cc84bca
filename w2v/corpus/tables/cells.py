"""Turns Arrow columns into lines of text, without the GIL.

Arrow's conversions from Python and NumPy import pandas where it is installed, which takes 0.2 s. So the
usual path works on Arrow's buffers.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from w2v.corpus.tables.table import BadRow


def _constant(text: bytes) -> pa.Scalar:
    offsets = np.array([0, len(text)], np.int32)
    return pa.Array.from_buffers(pa.string(), 1, [None, pa.py_buffer(offsets), pa.py_buffer(text)])[0]


NOTHING, SPACE = _constant(b""), _constant(b" ")


def as_strings(column: pa.Array, field: str) -> pa.Array:
    """Each value as it would be written, and "" for a null. Bytes pass unchecked, as in plain text."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if kind == pa.uuid():
        column = pa.array([value and str(value) for value in column.to_pylist()], pa.string())
    elif kind in (pa.binary(), pa.large_binary()):
        column = column.cast(pa.binary()).view(pa.string())
    elif pa.types.is_floating(kind):  # pandas makes floats of whole numbers if one is missing
        column = pc.if_else(pc.is_nan(column), None, column.cast(pa.float64()))
        is_whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**63))
        whole = column.cast(pa.int64(), safe=False).cast(pa.string())
        column = pc.if_else(is_whole, whole, column.cast(pa.string()))
    elif pa.types.is_nested(kind) or pa.types.is_fixed_size_binary(kind):
        raise BadRow(0, f"{field} is of type {kind}, which cannot be read as text here")
    return pc.coalesce(column.cast(pa.string()), NOTHING)


def as_keys(column: pa.Array, field: str) -> pa.Array:
    """The same, on one line, and without the spaces that follow a comma in some files."""
    return _replaced(pc.ascii_trim_whitespace(as_strings(column, field)), b"\r\n", b" ")


def as_tokens(column: pa.Array, field: str) -> pa.Array:
    """The same, as one token each."""
    return _replaced(as_keys(column, field), b" \t", b"_")


def as_text(column: pa.Array, field: str, is_token: bool) -> pa.Array:
    """Each cell as part of a line. A list holds tokens."""
    if not _is_list(column.type):
        return as_tokens(column, field) if is_token else _replaced(as_strings(column, field), b"\r\n", b" ")
    lengths = pc.list_value_length(column).fill_null(0).to_numpy()
    offsets = pa.array(np.append(0, np.cumsum(lengths)), pa.int32())
    return pc.binary_join(pa.ListArray.from_arrays(offsets, as_tokens(column.flatten(), field)), SPACE)


def is_empty(strings: pa.Array) -> NDArray[np.bool_]:
    offsets, _ = _buffers(strings)
    return np.asarray(offsets[1:] == offsets[:-1])


def as_lines(columns: Sequence[pa.Array]) -> bytes:
    """A line for each row, with a space between its cells."""
    offsets, data = _buffers(pc.binary_join_element_wise(*columns, NOTHING, SPACE))
    data = data.copy()
    data[offsets[1:] - 1] = ord("\n")  # in place of the last space
    return data.tobytes()


def _is_list(kind: pa.DataType) -> bool:
    return isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def _buffers(strings: pa.Array) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """String i is data[offsets[i]:offsets[i + 1]]."""
    _, offset_buffer, data_buffer = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(strings) + 1, 4 * strings.offset)
    return offsets - offsets[0], np.frombuffer(data_buffer or b"", np.uint8)[offsets[0] : offsets[-1]]


def _replaced(strings: pa.Array, unwanted: bytes, substitute: bytes) -> pa.Array:
    offsets, data = _buffers(strings)
    found = np.logical_or.reduce([data == byte for byte in unwanted])
    if not found.any():
        return strings
    data = data.copy()
    data[found] = ord(substitute)
    return pa.Array.from_buffers(pa.string(), len(strings), [None, pa.py_buffer(offsets), pa.py_buffer(data)])

"""What the readers of tables share of PyArrow, the extra `tables`.

Arrow's conversions from Python and NumPy import pandas where it is installed, which takes longer than reading
most files. So the usual paths work on Arrow's buffers.
"""

from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from w2v.arrays import Bytes
from w2v.io.inputs import BLOCK_BYTES

PARQUET_ERRORS = (pa.ArrowException, UnicodeDecodeError)  # by which a damaged file shows
_NUMPY_TYPES = {pa.from_numpy_dtype(name): name for name in ("int32", "int64", "float32", "float64")}


def open_parquet(file: IO[bytes]) -> Any:
    from pyarrow.parquet import ParquetFile

    # Without a buffer it reads a whole row group at once, which may be the whole file.
    return ParquetFile(file, buffer_size=BLOCK_BYTES, pre_buffer=False, page_checksum_verification=True)


def is_list(kind: pa.DataType) -> bool:
    return type(kind) in (pa.ListType, pa.LargeListType, pa.FixedSizeListType)  # a map is a subclass


def is_string(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.string_view())


def is_bytes(kind: pa.DataType) -> bool:
    return kind in (pa.binary(), pa.large_binary(), pa.binary_view())


def as_strings(column: pa.Array) -> pa.Array | None:
    """Each value as it would be written, or None for a type that has no spelling. Bytes pass unchecked."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    kind = column.type
    if kind == pa.string():
        return column
    if kind == pa.uuid():
        return pa.array([value and str(value) for value in column.to_pylist()], pa.string())
    if is_bytes(kind):
        return column.cast(pa.binary()).view(pa.string())
    if pa.types.is_floating(kind):
        return _spell_floats(column.cast(pa.float64()))
    if pa.types.is_nested(kind) or pa.types.is_fixed_size_binary(kind):
        return None
    try:
        return column.cast(pa.string())
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None


def string_buffers(strings: pa.Array) -> tuple[NDArray[np.int32], Bytes]:
    """String i is data[offsets[i]:offsets[i + 1]]."""
    _, offset_buffer, data_buffer = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int32, len(strings) + 1, 4 * strings.offset)
    return offsets - offsets[0], np.frombuffer(data_buffer or b"", np.uint8)[offsets[0] : offsets[-1]]


def strings_of(offsets: NDArray[np.int32], data: Bytes | bytes | bytearray) -> pa.Array:
    """The reverse of `string_buffers`."""
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def numbers_of(array: pa.Array, null: float = 0) -> NDArray[Any]:
    """The values of an array of numbers, with `null` in place of each null."""
    dtype = np.dtype(_NUMPY_TYPES[array.type])
    validity, data = array.buffers()
    values = np.frombuffer(data or b"", dtype, len(array), dtype.itemsize * array.offset)
    if not array.null_count:
        return values
    is_valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[array.offset :]
    return np.where(is_valid[: len(array)], values, dtype.type(null))


def array_of(values: NDArray[Any]) -> pa.Array:
    """The reverse of `numbers_of`, for contiguous values."""
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), values.size, [None, pa.py_buffer(values)])


def _spell_floats(column: pa.Array) -> pa.Array:
    """Whole ones lose their point, since pandas makes floats of a column of ids if one is missing."""
    import pyarrow.compute as pc

    column = pc.if_else(pc.is_nan(column), None, column)
    is_whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**63))
    whole = column.cast(pa.int64(), safe=False).cast(pa.string())
    return pc.if_else(is_whole, whole, column.cast(pa.string()))

"""Parquet, with the columns word and vector, a list of fixed size. int8 adds each row's factor as scale."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from w2v.errors import InputError
from w2v.io.arrow import (
    PARQUET_ERRORS,
    array_of,
    as_strings,
    is_bytes,
    is_list,
    is_string,
    numbers_of,
    open_parquet,
    string_buffers,
    strings_of,
)
from w2v.io.inputs import listed, reading
from w2v.io.outputs import open_output
from w2v.parallel import ahead
from w2v.vectors.formats.base import (
    Batch,
    Content,
    Parsed,
    VectorInput,
    VectorOutput,
    batch_rows,
    check_size,
    word_not_utf8,
)
from w2v.vectors.formats.columns import Columns, Kind, find_columns
from w2v.vectors.storage.table import Table

ROW_GROUP_BYTES = 32 << 20  # a reader holds a group in memory, and shares the groups among its threads
_SPARK_VECTOR = ["type", "size", "indices", "values"]  # the fields of that struct


def read(file: VectorInput) -> Content:
    stream = file.seekable()
    with reading(file.name, *PARQUET_ERRORS):
        table = open_parquet(stream)
        names, kinds = table.schema_arrow.names, list(map(_kind, table.schema_arrow.types))
        columns = find_columns(file.name, names, kinds)
        if not columns.values or len(set(names)) < len(names):
            raise InputError(f"{file.name} is not a vector file: its columns are {listed(names)}")
        size = len(columns.values)
        if kinds[columns.values[0]] == "list":
            firsts = table.iter_batches(1, columns=[names[columns.values[0]]], use_threads=False)
            size = next((len(_lists(first.column(0), file.name)[0].as_py() or ()) for first in firsts), 1)
    check_size(file.name, size)
    rows = ahead(_rows(file.name, table, columns, size))
    return Content(size, rows, table.metadata.num_rows, has_words=columns.word is not None)


def write(output: VectorOutput) -> None:
    fields = [("word", pa.string()), ("vector", pa.list_(pa.from_numpy_dtype(output.dtype), output.size))]
    schema = pa.schema([*fields, ("scale", pa.float32())] if output.dtype == "int8" else fields)
    options = {
        # Parquet holds an int8 in four bytes, unless it is an index into a dictionary.
        "use_dictionary": ["vector.list.element"] if output.dtype == "int8" else False,
        "compression": {"word": "snappy"},  # floats do not compress, and trying would take most of the time
        "write_statistics": ["word"],
        "write_page_checksum": True,
    }
    with (
        open_output(output.path) as stream,
        pq.ParquetWriter(stream, schema, **options) as writer,
    ):
        group, group_bytes = [], 0
        for batch in output.batches:
            group.append(_record_batch(batch, output.dtype, schema))
            group_bytes += group[-1].nbytes
            if group_bytes >= ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, group_bytes = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


unfit_word = word_not_utf8


def _kind(arrow_type: Any) -> Kind:
    if pa.types.is_dictionary(arrow_type):
        return _kind(arrow_type.value_type)
    if is_list(arrow_type):
        return "list" if _kind(arrow_type.value_type) in ("integer", "decimal") else "other"
    if pa.types.is_struct(arrow_type) and [field.name for field in arrow_type] == _SPARK_VECTOR:
        return "list" if _kind(arrow_type.field("values").type) == "list" else "other"
    if is_string(arrow_type) or is_bytes(arrow_type) or arrow_type == pa.uuid():
        return "text"
    if pa.types.is_integer(arrow_type):
        return "integer"
    return "decimal" if pa.types.is_floating(arrow_type) or pa.types.is_decimal(arrow_type) else "other"


def _lists(column: Any, name: str) -> Any:
    """Spark wraps each list in a struct, which has indices only if the vector is sparse."""
    if not pa.types.is_struct(column.type):
        return column
    _, _, indices, values = column.flatten()
    if indices.null_count < len(indices):
        raise InputError(f"{name} holds sparse vectors; in Spark, save them after vector_to_array")
    return values


def _rows(name: str, table: Any, columns: Columns, size: int) -> Iterator[Parsed]:
    names = table.schema_arrow.names
    values = [names[column] for column in columns.values]
    word = [] if columns.word is None else [names[columns.word]]
    is_int8 = getattr(table.schema_arrow.field(values[0]).type, "value_type", None) == pa.int8()
    scale = ["scale"] if is_int8 and "scale" in names else []
    count = 0
    with reading(name, *PARQUET_ERRORS):
        for batch in table.iter_batches(
            4 * batch_rows(size), columns=[*word, *values, *scale], use_threads=False
        ):
            if _kind(batch[values[0]].type) == "list":
                matrix = _matrix(_lists(batch[values[0]], name), size, name, count)
            else:
                matrix = np.column_stack([_numbers(batch[column]) for column in values])
            rows = Table.of(matrix * _numbers(batch["scale"])[:, None] if scale else matrix)
            yield _with_words(rows, batch[word[0]]) if word else Parsed(rows)
            count += len(batch)


def _numbers(array: Any) -> NDArray[Any]:
    """A null becomes NaN, which is then reported with its word."""
    return numbers_of(array if array.type == pa.float32() else array.cast(pa.float32(), safe=False), np.nan)


def _matrix(lists: Any, size: int, name: str, rows_before: int) -> NDArray[Any]:
    if pa.types.is_fixed_size_list(lists.type) and not lists.null_count:
        return _numbers(lists.values[lists.offset * size :][: len(lists) * size]).reshape(-1, size)
    lengths = numbers_of(lists.value_lengths())
    if len(wrong := np.flatnonzero(lengths != size)):
        row = int(wrong[0])
        raise InputError(
            f"{name}, row {rows_before + row + 1:,}: expected {size} values, but found {lengths[row]}"
        )
    return _numbers(lists.flatten()).reshape(-1, size)


def _with_words(rows: Table, words: Any) -> Parsed:
    offsets, text = string_buffers(as_strings(words))
    return Parsed(rows, text, np.column_stack([offsets[:-1], offsets[1:]]).astype(np.int64))


def _record_batch(batch: Batch, dtype: str, schema: Any) -> Any:
    values, scales = batch.table.stored(dtype)
    count = len(values)
    line_feeds = np.flatnonzero(np.frombuffer(batch.words, np.uint8) == ord("\n"))
    ends = np.append(0, line_feeds - np.arange(count)).astype(np.int32)
    words = strings_of(ends, batch.words.replace(b"\n", b""))
    columns = [words, pa.FixedSizeListArray.from_arrays(array_of(values), batch.table.size)]
    return pa.RecordBatch.from_arrays(
        columns if scales is None else [*columns, array_of(scales)], schema=schema
    )

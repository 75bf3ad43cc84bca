"""Parquet, of which only the chosen columns are read."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

import pyarrow as pa

from w2v.corpus.tables.table import check_distinct, nested_column
from w2v.io.arrow import PARQUET_ERRORS, is_list, is_string, open_parquet
from w2v.io.inputs import BLOCK_BYTES, reading

# A dictionary can make rows look far smaller than they are, so their number is limited too.
MOST_BLOCK_ROWS = 1 << 15


class ParquetTable:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name = name
        with reading(name, *PARQUET_ERRORS):
            self.file = open_parquet(file)
            types = dict(_leaves(list(self.file.schema_arrow), name))
        self.paths = {".".join(path): path for path in types}
        # The types say which fields are text, so no row needs to be read.
        self.sample: dict[str, list[Any]] = {".".join(path): _example(kind) for path, kind in types.items()}

    def blocks(self, fields: Sequence[str]) -> Iterator[pa.RecordBatch]:
        with reading(self.name, *PARQUET_ERRORS):
            metadata = self.file.metadata
            size = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
            rows = min(1 + BLOCK_BYTES * metadata.num_rows // max(size, 1), MOST_BLOCK_ROWS)
            yield from self.file.iter_batches(rows, columns=list(dict.fromkeys(fields)), use_threads=False)

    def parse(self, block: pa.RecordBatch, fields: Sequence[str]) -> list[pa.Array]:
        return [nested_column(block, self.paths[field]) for field in fields]


def _leaves(
    fields: list[pa.Field], name: str, above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], pa.DataType]]:
    names = [field.name for field in fields]
    check_distinct(name, names, among=names)
    for field in fields:
        if pa.types.is_struct(field.type):
            yield from _leaves(list(field.type), name, (*above, field.name))
        elif not field.name.startswith("__index_level_"):  # pandas's unnamed index
            yield (*above, field.name), field.type


def _example(kind: pa.DataType) -> list[Any]:
    """Values like those of a field of this type."""
    if pa.types.is_dictionary(kind):
        return _example(kind.value_type)
    if not is_list(kind):
        return ["text"] if is_string(kind) else []
    tokens = [0] if pa.types.is_integer(kind.value_type) else _example(kind.value_type)
    return [tokens] if tokens else []

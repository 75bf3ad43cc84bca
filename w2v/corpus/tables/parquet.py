"""Parquet, of which only the chosen columns are read."""

from collections.abc import Iterator, Sequence
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet

from w2v.corpus.tables.table import nested_column
from w2v.io.inputs import BLOCK_BYTES, reading

# A dictionary can make rows look far smaller than they are, so their number is limited too.
MOST_BLOCK_ROWS = 1 << 15

_SYMPTOMS = (pa.ArrowInvalid, pa.ArrowNotImplementedError, UnicodeDecodeError)


class ParquetTable:
    def __init__(self, file: IO[bytes], name: str) -> None:
        self.name = name
        with reading(name, *_SYMPTOMS):
            # Without a buffer it reads a whole row group at once, which may be the whole file.
            self.file = pyarrow.parquet.ParquetFile(
                file, buffer_size=BLOCK_BYTES, pre_buffer=False, page_checksum_verification=True
            )
            types = dict(_leaves(list(self.file.schema_arrow)))
        self.paths = {".".join(path): path for path in types}
        # The types say which fields are text, so no row needs to be read.
        self.sample: dict[str, list[Any]] = {".".join(path): _example(kind) for path, kind in types.items()}

    def blocks(self, fields: Sequence[str]) -> Iterator[pa.RecordBatch]:
        with reading(self.name, *_SYMPTOMS):
            metadata = self.file.metadata
            size = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
            rows = min(1 + BLOCK_BYTES * metadata.num_rows // max(size, 1), MOST_BLOCK_ROWS)
            yield from self.file.iter_batches(rows, columns=list(dict.fromkeys(fields)), use_threads=False)

    def parse(self, block: pa.RecordBatch, fields: Sequence[str]) -> list[pa.Array]:
        return [nested_column(block, self.paths[field]) for field in fields]


def _leaves(
    fields: list[pa.Field], above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], pa.DataType]]:
    for field in fields:
        if pa.types.is_struct(field.type):
            yield from _leaves(list(field.type), (*above, field.name))
        elif not field.name.startswith("__index_level_"):  # pandas's unnamed index
            yield (*above, field.name), field.type


def _example(kind: pa.DataType) -> list[Any]:
    """Values like those of a field of this type."""
    if pa.types.is_dictionary(kind):
        return _example(kind.value_type)
    if item_type := getattr(kind, "value_type", None):  # a list
        return [_example(item_type) or [0]] if _example(item_type) or pa.types.is_integer(item_type) else []
    return ["text"] if kind in (pa.string(), pa.large_string(), pa.string_view()) else []

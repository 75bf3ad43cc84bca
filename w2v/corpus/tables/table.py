"""What the reader of each format provides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import pyarrow as pa

from w2v.errors import InputError

SAMPLE_ROWS = 1000


class TableFile(Protocol):
    name: str  # of the file
    sample: dict[str, list[Any]]  # each field's values in the first rows

    def blocks(self, fields: Sequence[str]) -> Iterator[Any]:
        """The file in parts of whole rows. It runs on one thread, so it leaves the work to `parse`."""

    def parse(self, block: Any, fields: Sequence[str]) -> list[pa.Array]:
        """A column for each of the fields. It runs on many threads."""


class BadRow(Exception):
    """A fault in a block. The caller knows how many rows came before it, and names the place."""

    def __init__(self, index: int, fault: str) -> None:
        self.index, self.fault = index, fault


def check_distinct(name: str, fields: Sequence[str], among: Sequence[str]) -> None:
    counts = Counter(among)
    for field in fields:
        if counts[field] > 1:
            raise InputError(f"{name} has several fields called {field!r}; rename one")


def arrow_buffer(data: bytes | bytearray) -> pa.Buffer:
    """A copy that Arrow owns, since its threads would need the GIL to release Python's memory."""
    buffer = pa.allocate_buffer(len(data))
    memoryview(buffer).cast("B")[:] = data
    return buffer


def nested_column(columns: pa.Table | pa.RecordBatch, path: Sequence[str]) -> pa.Array:
    column = columns[path[0]]
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    for key in path[1:]:
        column = column.flatten()[column.type.get_field_index(key)]  # null where its parent is
    return column

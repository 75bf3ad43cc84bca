"""A NumPy matrix, with the words in a list beside it."""

import io
from collections.abc import Iterator

import numpy as np
from numpy.lib import format as npy

from w2v.arrays import slices
from w2v.errors import InputError
from w2v.io.npz import npy_header
from w2v.limits import MAX_SIZE
from w2v.vectors.formats.base import Batch, Content, Parsed, VectorInput, VectorOutput, batch_rows, word_with
from w2v.vectors.formats.word_lists import writing_word_list
from w2v.vectors.storage.table import Table


def read(file: VectorInput) -> Content:
    header = io.BytesIO(file.head)
    try:
        shape, by_columns, dtype = npy_header(header)
    except ValueError as error:
        raise InputError(f"{file.name} is not a .npy file: {error}") from error
    if len(shape) != 2 or dtype.kind not in "fiu" or not 1 <= shape[1] <= MAX_SIZE:
        raise InputError(f"{file.name} holds {dtype} of shape {shape}, not a matrix of numbers")
    count, size = shape
    row_bytes = size * dtype.itemsize

    def by_row() -> Iterator[Parsed]:
        rest = b""
        for piece in file.pieces(header.tell()):
            rest += piece
            whole = len(rest) // row_bytes
            yield Parsed(Table.of(np.frombuffer(rest, dtype, whole * size).reshape(whole, size)))
            rest = rest[whole * row_bytes :]

    def by_column() -> Iterator[Parsed]:
        """As the values of a data frame are saved. No row is whole before the end of the file."""
        content = bytearray()
        for piece in file.pieces(header.tell()):
            content += piece
        if len(content) != count * row_bytes:
            raise InputError(
                f"{file.name} is cut off or damaged; the header says {count:,} rows of size {size}"
            )
        matrix = np.frombuffer(content, dtype).reshape(count, size, order="F")
        for rows in slices(count, batch_rows(size)):
            yield Parsed(Table.of(matrix[rows]))

    return Content(size, by_column() if by_columns else by_row(), count, has_words=False)


def write(output: VectorOutput) -> None:
    def header(count: int) -> bytes:
        fields = {"descr": np.dtype(output.dtype).str, "fortran_order": False, "shape": (count, output.size)}
        npy.write_array_header_1_0(stream := io.BytesIO(), fields)
        return stream.getvalue()

    def encode(batch: Batch) -> memoryview:
        values, _ = batch.table.stored(output.dtype)
        return values.data

    with writing_word_list(output, "npy") as numbers:
        numbers.write_rows(encode, header)


def unfit_word(words: bytes | bytearray) -> bytes | None:
    return word_with(words, b"\r")

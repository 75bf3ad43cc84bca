"""A NumPy matrix, with the words in a list beside it."""

import io
from collections.abc import Iterator

import numpy as np
from numpy.lib import format as npy

from w2v.errors import InputError
from w2v.io.npz import npy_header
from w2v.limits import MAX_SIZE
from w2v.vectors.formats.base import Batch, Content, Parsed, VectorInput, VectorOutput, word_with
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

    def rows() -> Iterator[Parsed]:
        pieces, rest = file.pieces(header.tell()), b""
        for piece in [b"".join(pieces)] if by_columns else pieces:
            rest += piece
            whole = len(rest) // row_bytes
            matrix = np.frombuffer(rest, dtype, whole * size)
            yield Parsed(Table.of(matrix.reshape(whole, size, order="F" if by_columns else "C")))
            rest = rest[whole * row_bytes :]

    return Content(size, rows(), count, has_words=False)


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

"""safetensors: the length of a JSON header, that header, and the bytes of the tensors that it lists.

`embeddings` holds the rows, and `words` their words as UTF-8 with line feeds between them. Rows of int8 are
multiplied by `weights`, as in model2vec.
"""

import json
import math
import shutil
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, NamedTuple

import numpy as np

from w2v.arrays import Bytes, slices
from w2v.errors import InputError
from w2v.io.inputs import BLOCK_BYTES, listed, reading
from w2v.io.outputs import open_output, scratch_file
from w2v.parallel import ordered_map
from w2v.vectors.formats.base import (
    MAPPED_BLOCK_BYTES,
    Content,
    Parsed,
    VectorInput,
    VectorOutput,
    check_size,
)
from w2v.vectors.storage.table import Table
from w2v.words import line_spans

VERSION = "1"
LENGTH = struct.Struct("<Q")
MAX_HEADER_BYTES = 100_000_000  # the format's own limit
START = 512  # of the tensors that we write: room for any header, and a multiple of the cache line
DTYPES = {"F32": "float32", "F16": "float16", "I8": "int8", "U8": "uint8"}
CODES = {dtype: code for code, dtype in DTYPES.items()}


class Tensor(NamedTuple):
    dtype: str
    shape: list[int]
    start: int = 0  # in the file

    @property
    def length(self) -> int:
        return math.prod(self.shape) * np.dtype(self.dtype).itemsize


def read(file: VectorInput) -> Content:
    data = file.mapped()
    with reading(file.name, ValueError, RecursionError, struct.error):
        header = _Header(data, file.name)
        embeddings = header.tensor(header.name_of_rows(), 2, "F32", "F16", "I8")
        count, size = embeddings.shape
        check_size(file.name, size)
        scales = text = None
        if "weights" in header.entries:
            weights = header.tensor("weights", 1, "F32", "F16")
            scales = header.content(weights).view(weights.dtype).astype(np.float32)
        if "words" in header.entries:
            text = header.content(header.tensor("words", 1, "U8")).tobytes() + b"\n"
        spans = line_spans(text or b"")
        if (scales is not None and len(scales) != count) or (text and count and len(spans) != count):
            raise ValueError(f"its words or weights do not match its {count:,} rows")
    offsets = embeddings.start + np.arange(count) * (size * np.dtype(embeddings.dtype).itemsize)
    table = Table(data, offsets, size, dtype=embeddings.dtype, scales=scales, mapping=file.mapping)
    blocks = slices(count, MAPPED_BLOCK_BYTES // (4 * size))

    def parsed(rows: slice) -> Parsed:
        return Parsed(table[rows], text, spans[rows]) if text else Parsed(table[rows])

    return Content(size, ordered_map(parsed, blocks), count, has_words=bool(text))


def write(output: VectorOutput) -> None:
    """The rows go first, as they come, so only the words and the weights are held in memory."""
    words, weights, count = bytearray(), bytearray(), 0
    with _rewindable(output) as stream:
        stream.write(bytes(START))
        encoded = ordered_map(lambda batch: (batch.words, *batch.table.stored(output.dtype)), output.batches)
        for batch_words, values, scales in encoded:
            stream.write(values.data)
            words += batch_words
            weights += b"" if scales is None else scales.tobytes()
            count += len(values)
        del words[-1:]
        tensors = {"embeddings": Tensor(output.dtype, [count, output.size])}
        if weights:
            # Floats must start at a multiple of 4 for PyTorch, and the format allows no gaps.
            if gap := -tensors["embeddings"].length % 4:
                tensors["padding"] = Tensor("uint8", [gap])
            tensors["weights"] = Tensor("float32", [count])
            stream.write(bytes(gap) + weights)
        tensors["words"] = Tensor("uint8", [len(words)])
        stream.write(words)
        stream.seek(0)
        stream.write(_encode_header(tensors))


def unfit_word(words: bytes | bytearray) -> None:
    """They are stored as bytes."""


class _Header:
    """Raises ValueError where the file is damaged."""

    def __init__(self, data: Bytes, name: str) -> None:
        (length,) = LENGTH.unpack_from(data.data)
        if length > min(MAX_HEADER_BYTES, len(data) - LENGTH.size):
            raise ValueError(f"its header claims {length:,} bytes")
        self.data, self.name, self.end = data, name, LENGTH.size + length
        self.entries: dict[str, Any] = json.loads(data[LENGTH.size : self.end].tobytes())
        if not isinstance(self.entries, dict) or not all(isinstance(e, dict) for e in self.entries.values()):
            raise ValueError("its header is not a list of tensors")
        if (version := self.entries.pop("__metadata__", {}).get("w2v_version", VERSION)) != VERSION:
            raise InputError(f"{name} is of version {version!r}, and needs a newer w2v")

    def name_of_rows(self) -> str:
        if "mapping" in self.entries:
            raise InputError(
                f"{self.name} is a model2vec model whose words share rows, which w2v does not read"
            )
        if "embeddings" not in self.entries and len(self.entries) != 1:
            raise InputError(
                f"{self.name} has no tensor 'embeddings', but {listed(list(self.entries)) or 'none'}"
            )
        return "embeddings" if "embeddings" in self.entries else next(iter(self.entries))

    def tensor(self, key: str, dimensions: int, *codes: str) -> Tensor:
        match self.entries[key]:
            case {"dtype": str(code), "shape": list(shape), "data_offsets": [int(start), int(end)]} if all(
                type(length) is int and length >= 0 for length in (*shape, start)
            ):
                if code not in codes or len(shape) != dimensions:
                    raise InputError(
                        f"{self.name}: the tensor {key!r} is {code} of shape {shape}; "
                        f"expected {' or '.join(codes)} in {dimensions} dimensions"
                    )
                tensor = Tensor(DTYPES[code], shape, self.end + start)
                if end - start == tensor.length and self.end + end <= len(self.data):
                    return tensor
        raise ValueError(f"the tensor {key!r} is not where the header says")

    def content(self, tensor: Tensor) -> Bytes:
        return self.data[tensor.start : tensor.start + tensor.length]


def _encode_header(tensors: dict[str, Tensor]) -> bytes:
    """For tensors that follow one another."""
    entries: dict[str, Any] = {"__metadata__": {"w2v_version": VERSION}}
    end = 0
    for key, tensor in tensors.items():
        start, end = end, end + tensor.length
        entries[key] = {"dtype": CODES[tensor.dtype], "shape": tensor.shape, "data_offsets": [start, end]}
    header = json.dumps(entries, separators=(",", ":")).encode().ljust(START - LENGTH.size)
    return LENGTH.pack(len(header)) + header


@contextmanager
def _rewindable(output: VectorOutput) -> Iterator[IO[bytes]]:
    """The output itself if it is a plain file, or else a temporary one that is then copied to it."""
    with open_output(output.path) as stream:
        if output.can_seek:
            yield stream
            return
        with scratch_file(output.temp_dir) as copy:
            yield copy
            copy.seek(0)
            shutil.copyfileobj(copy, stream, BLOCK_BYTES)

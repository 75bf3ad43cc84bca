"""Reads each format in parts. What all formats must satisfy is checked in reading.py."""

import io
import mmap
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from w2v.errors import InputError, W2VWarning
from w2v.io.inputs import BLOCK_BYTES, MAX_UNBROKEN_BYTES, PathLike, Source, cut_blocks, line_batches
from w2v.io.npz import npy_header
from w2v.limits import MAX_SIZE
from w2v.parallel import ordered_map
from w2v.vectors.formats.decode import PADDING, parse_text, scan_binary
from w2v.vectors.formats.detect import NUMBER, Layout
from w2v.vectors.storage.table import Numbers, Table
from w2v.vectors.subwords import Subwords
from w2v.words import line_spans

MAPPED_PART_BYTES = 16 << 20


@dataclass(frozen=True)
class Part:
    """Row i has the word text[spans[i, 0]:spans[i, 1]]."""

    text: NDArray[np.uint8]
    spans: Numbers
    table: Table


def mapped_parts(source: Source, layout: Layout) -> Iterator[Part]:
    """A plain binary file, left where it is."""
    data = np.frombuffer(mmap.mmap(source.stream.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
    at, count = layout.start, 0

    def scan() -> Iterator[Numbers]:
        nonlocal at, count
        while True:
            data[
                at : at + MAPPED_PART_BYTES : 1 << 16
            ].sum()  # maps the pages, or prefetches would be dropped
            spans, at = scan_binary(data, at, layout.size, MAPPED_PART_BYTES // (4 * layout.size))
            if not len(spans):
                return
            count += len(spans)
            yield spans

    yield from ordered_map(partial(_binary_part, data, layout.size), scan())
    _check_binary_end(data[at : at + BLOCK_BYTES].tobytes(), source.name, count, layout)


def binary_parts(source: Source, head: bytes, layout: Layout) -> Iterator[Part]:
    rest, count = b"", 0
    for piece in chain([head[layout.start :]], iter(source.read, b"")):
        data = np.frombuffer(rest + piece, np.uint8)
        spans, end = scan_binary(data, 0, layout.size, len(data))
        yield _binary_part(data, layout.size, spans)
        rest, count = data[end:].tobytes(), count + len(spans)
        if len(rest) > MAX_UNBROKEN_BYTES:
            break
    _check_binary_end(rest, source.name, count, layout)


def text_parts(source: Source, head: bytes, layout: Layout) -> Iterator[Part]:
    labelled = layout.format != "tsv"

    def parse(block: bytearray) -> tuple[Part, int, int]:
        block += PADDING
        spans, rows, lines, bad = parse_text(block, layout.size, labelled)
        return Part(np.frombuffer(block, np.uint8), spans, Table.of(rows)), lines, bad

    pieces = chain([head[layout.start :]], iter(source.read, b""))
    line = 1 + len(head[: layout.start].splitlines()) * (layout.count is not None)
    for part, lines, bad in ordered_map(parse, cut_blocks(pieces, b"\n", BLOCK_BYTES, source.name)):
        yield part  # first, because a limit may end the reading before the bad line
        line += lines
        if bad >= 0:
            fault = _text_fault(part.text[bad:].tobytes().splitlines()[0], layout.size, labelled)
            raise InputError(f"{source.name}, line {line}: {fault}")
        if int(part.text[-len(PADDING) - 1]) not in b"\r\n \t":  # only the last block can end so
            warnings.warn(f"{source.name} has no final line end; was it cut off?", W2VWarning, stacklevel=2)


def composed_parts(model: Subwords) -> Iterator[Part]:
    start = 0
    for rows in model.word_vectors(np.arange(len(model.words))):
        text = model.words.joined(start, start := start + len(rows))
        yield Part(np.frombuffer(text, np.uint8), line_spans(text), Table.of(rows))


def read_npy(source: Source, head: bytes) -> tuple[Layout, Iterator[Part]]:
    try:
        stream = io.BytesIO(head)
        shape, by_columns, dtype = npy_header(stream)
    except Exception as error:  # it parses a Python literal, which fails in many ways
        raise InputError(f"{source.name} is not a .npy file: {error}") from error
    if len(shape) != 2 or dtype.kind not in "fiu" or not 1 <= shape[1] <= MAX_SIZE:
        hint = "; a checkpoint or a map is not a vector file" * (":" in source.name)  # it came from a zip
        raise InputError(f"{source.name} holds {dtype} of shape {shape}, not a matrix of numbers{hint}")
    count, size = shape
    row_bytes = size * dtype.itemsize

    def parts(pieces: Iterable[bytes]) -> Iterator[Part]:
        rest = b""
        for piece in [b"".join(pieces)] if by_columns else pieces:
            rest += piece
            whole = len(rest) // row_bytes
            rows = np.frombuffer(rest, dtype, whole * size).reshape(
                whole, size, order="F" if by_columns else "C"
            )
            with np.errstate(over="ignore", invalid="ignore"):  # such values are reported with their word
                table = Table.of(rows)
            yield Part(np.zeros(0, np.uint8), np.zeros((0, 2), np.int64), table)
            rest = rest[whole * row_bytes :]

    return Layout("npy", size, count), parts(chain([stream.read()], iter(source.read, b"")))


def with_words(parts: Iterator[Part], name: str, layout: Layout, path: PathLike) -> Iterator[Part]:
    """Gives rows that are only numbers the words listed in `path`."""
    lines = list(chain.from_iterable(line_batches(path, errors="surrogateescape")))
    if layout.format == "tsv" and lines and "\t" in lines[0]:  # several columns come with a header
        lines = [line.partition("\t")[0] for line in lines[1:]]
    while lines and not lines[-1]:
        lines.pop()
    text = "".join(f"{line}\n" for line in lines).encode("utf-8", "surrogateescape")
    spans, count = line_spans(text), 0
    if layout.count in (None, len(spans)):  # a header shows a mismatch even to a limited reading
        for part in parts:
            start, count = count, count + len(part.table)
            if count <= len(spans):
                yield Part(np.frombuffer(text, np.uint8), spans[start:count], part.table)
    if (count := count or layout.count or 0) != len(spans):
        raise InputError(f"{name} has {count:,} rows, but {path} has {len(spans):,} words")


def _binary_part(data: NDArray[np.uint8], size: int, spans: Numbers) -> Part:
    return Part(data, spans, Table.within(data, spans[:, 1] + 1, size))


def _check_binary_end(rest: bytes, name: str, count: int, layout: Layout) -> None:
    if rest.strip():
        raise InputError(
            f"{name} is cut off or damaged in row {count + 1:,}; "
            f"the header says {layout.count:,} words of size {layout.size}"
        )


def _text_fault(line: bytes, size: int, labelled: bool) -> str:
    values = re.findall(rb"[^ \t]+", line)[labelled:]
    if len(values) != size:
        return f"expected {size} values, but found {len(values)}"
    wrong = next((value for value in values if not NUMBER.fullmatch(value)), line)
    return f"{wrong[:40].decode(errors='replace')!r} is not a number"

"""word2vec's binary format: a header, and then each word, a space and its float32 values."""

from collections.abc import Iterator

import numpy as np

from w2v.arrays import Bytes, Numbers
from w2v.errors import InputError
from w2v.io.inputs import BLOCK_BYTES
from w2v.io.lines import MAX_UNBROKEN_BYTES
from w2v.parallel import ahead, ordered_map
from w2v.vectors.formats.base import MAPPED_BLOCK_BYTES, Content, Parsed, VectorInput, VectorOutput, word_with
from w2v.vectors.formats.encode import encode_rows
from w2v.vectors.formats.lines import Header, read_header
from w2v.vectors.formats.scan import scan_binary
from w2v.vectors.storage.table import Table

FAULT_AROUND_BYTES = 1 << 16  # Linux maps this much of a cached file on each fault


def read(file: VectorInput) -> Content:
    header = read_header(file)
    is_mapped = file.in_place and file.source.is_plain_file
    return Content(header.size, (_mapped_rows if is_mapped else _streamed_rows)(file, header), header.words)


def write(output: VectorOutput) -> None:
    output.write_rows(
        lambda batch: encode_rows(batch.words, batch.table.matrix(), "binary"),
        output.word2vec_header,
    )


def unfit_word(words: bytes | bytearray) -> bytes | None:
    return word_with(words, b" ")


def _mapped_rows(file: VectorInput, header: Header) -> Iterator[Parsed]:
    data, at, count = file.mapped(), header.end, 0

    def scan() -> Iterator[Numbers]:
        nonlocal at, count
        while True:
            # A prefetch of a page that is not yet mapped is dropped, so each is touched first.
            data[at : at + MAPPED_BLOCK_BYTES : FAULT_AROUND_BYTES].sum()
            spans, at = scan_binary(data, at, header.size, MAPPED_BLOCK_BYTES // (4 * header.size), True)
            if not len(spans):
                return
            count += len(spans)
            yield spans

    yield from ordered_map(lambda spans: _parsed(file, data, spans, header), ahead(scan()))
    _check_end(data[at : at + BLOCK_BYTES].tobytes(), file.name, count, header)


def _streamed_rows(file: VectorInput, header: Header) -> Iterator[Parsed]:
    rest, count, has_ended = np.frombuffer(file.head, np.uint8)[header.end :], 0, False
    while not has_ended and len(rest) <= MAX_UNBROKEN_BYTES:
        data = np.empty(len(rest) + BLOCK_BYTES, np.uint8)
        data[: len(rest)] = rest
        added = file.read_into(data[len(rest) :])
        data, has_ended = data[: len(rest) + added], not added
        spans, end = scan_binary(data, 0, header.size, len(data), has_ended)
        yield _parsed(file, data, spans, header)
        rest, count = data[end:], count + len(spans)
    _check_end(rest.tobytes(), file.name, count, header)


def _parsed(file: VectorInput, data: Bytes, spans: Numbers, header: Header) -> Parsed:
    return Parsed(Table(data, spans[:, 1] + 1, header.size, mapping=file.mapping), data, spans)


def _check_end(rest: bytes, name: str, count: int, header: Header) -> None:
    if rest.strip():
        raise InputError(
            f"{name} is cut off or damaged in row {count + 1:,}; "
            f"the header says {header.words:,} words of size {header.size}"
        )

"""What a format's module is given, and what it gives back."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple, Self, cast

import numpy as np

from w2v.arrays import Bytes, Numbers
from w2v.errors import InputError
from w2v.io.inputs import BLOCK_BYTES, PathLike, Source, reading
from w2v.io.outputs import COMPRESSED_SUFFIXES, open_output, scratch_file
from w2v.io.system import is_stream
from w2v.limits import MAX_SIZE
from w2v.parallel import ordered_map
from w2v.vectors.formats.scan import pack_words
from w2v.vectors.storage.mapping import MappedFile
from w2v.vectors.storage.table import Table
from w2v.vectors.subwords import Subwords

LONGEST_ROW_BYTES = 32 * MAX_SIZE  # as text
# Less is copied in a millisecond. A copy cannot change, even within one tick of the clock that dates files.
LEAST_MAPPED_BYTES = 4 << 20
MAPPED_BLOCK_BYTES = 16 << 20  # taken at a time, while other threads measure and index the rows before them
BATCH_VALUES = 1 << 17  # as floats and as text, they stay in one core's cache


class VectorInput:
    """A file to read in one of three ways: by `head` and what follows, by `seekable`, or by `mapped`."""

    def __init__(self, source: Source, stack: ExitStack, in_place: bool = False) -> None:
        self.source, self.name, self._stack = source, source.name, stack
        self.in_place = in_place  # the caller keeps the rows, so a file is better mapped than streamed
        self.mapping: MappedFile | None = None

    @cached_property
    def head(self) -> bytes:
        return self.source.read(LONGEST_ROW_BYTES)

    def pieces(self, start: int = 0) -> Iterator[bytes]:
        """All the bytes from `start`, which lies in the head."""
        return chain([self.head[start:]], iter(self.source.read, b""))

    def read_into(self, buffer: Bytes) -> int:
        """The next bytes after the head, without a copy. Returns how many."""
        with reading(self.name):
            return cast(BufferedIOBase, self.source.stream).readinto(buffer.data)

    def seekable(self) -> IO[bytes]:
        """A packed or piped file is unpacked into a temporary one first."""
        return self._stack.enter_context(self.source.seekable())

    def mapped(self) -> Bytes:
        """All the bytes. A table that points into them takes `mapping`."""
        file = self.seekable()
        with reading(self.name):
            if file.seek(0, 2) < LEAST_MAPPED_BYTES:
                file.seek(0)
                return np.frombuffer(file.read(), np.uint8)
            self.mapping = MappedFile(file.fileno(), self.name)
            return np.frombuffer(cast(bytes, self.mapping), np.uint8)


class Parsed:
    """Rows as they were read. Row i has the word text[spans[i, 0]:spans[i, 1]], if the file has words."""

    def __init__(
        self, table: Table, text: Bytes | bytes | bytearray = b"", spans: Numbers | None = None
    ) -> None:
        spans = np.zeros((len(table), 2), np.int64) if spans is None else spans
        # Done here, on the thread that has the rows in its cache, and not on the one that indexes the words.
        self.table, self.first_not_finite = table, table.first_not_finite()
        self.text, self.spans, self.has_line_feed = pack_words(np.frombuffer(text, np.uint8), spans)

    @classmethod
    def of(cls, table: Table, words: Sequence[bytes]) -> Self:
        ends = np.cumsum([0, *map(len, words)])
        return cls(table, b"".join(words), np.column_stack([ends[:-1], ends[1:]]))


@dataclass(frozen=True)
class Content:
    """What `read` returns. It has looked only at the start of the file; `rows` reads the rest."""

    size: int
    rows: Iterator[Parsed]
    count: int | None = None  # what the header says
    has_words: bool = True  # or else they are in a word list
    subwords: Subwords | None = None


def check_size(name: str, size: int) -> None:
    if not 1 <= size <= MAX_SIZE:
        raise InputError(f"{name} has vectors of size {size:,}; the limits are 1 and {MAX_SIZE:,}")


def batch_rows(size: int) -> int:
    return BATCH_VALUES // size + 1


class Batch(NamedTuple):
    """Rows to write."""

    words: bytes | bytearray  # each followed by a line feed
    table: Table


@dataclass(frozen=True)
class VectorOutput:
    """What `write` is given. The words are ones that the format can hold."""

    path: PathLike
    batches: Iterable[Batch]
    size: int
    count: int | None  # None if it is known only at the end
    dtype: str = "float32"
    at_most: int | None = None  # rows, if the count is not known but this is close to it
    temp_dir: PathLike | None = None

    @property
    def can_seek(self) -> bool:
        path = Path(self.path)
        return not (self.path == "-" or is_stream(path) or path.suffix in COMPRESSED_SUFFIXES)

    def word2vec_header(self, count: int) -> bytes:
        return b"%d %d\n" % (count, self.size)

    def write_rows(
        self, encode: Callable[[Batch], bytes | memoryview], header: Callable[[int], bytes] | bytes = b""
    ) -> None:
        """Encodes on all threads. A header with a count that is not yet known is written last."""
        blocks = ordered_map(lambda batch: (len(batch.table), encode(batch)), self.batches)
        with open_output(self.path) as stream:
            if not callable(header) or self.count is not None:
                stream.write(header(self.count or 0) if callable(header) else header)
                _write_blocks(blocks, stream)
            elif self.at_most is not None and self.can_seek:
                room = stream.write(header(self.at_most))
                _replace_header(stream, room, header(_write_blocks(blocks, stream)))
            else:
                with scratch_file(self.temp_dir) as body:
                    stream.write(header(_write_blocks(blocks, body)))
                    body.seek(0)
                    shutil.copyfileobj(body, stream, BLOCK_BYTES)


def _write_blocks(blocks: Iterable[tuple[int, bytes | memoryview]], stream: IO[bytes]) -> int:
    """Returns the number of rows."""
    written = 0
    for count, encoded in blocks:
        stream.write(encoded)
        written += count
    return written


def _replace_header(stream: IO[bytes], room: int, header: bytes) -> None:
    """The rows move if the count has lost or gained a digit."""
    stream.flush()
    with open(stream.fileno(), "r+b", closefd=False) as file:  # `stream` cannot read
        if shift := len(header) - room:
            end = file.seek(0, 2)
            for start in sorted(range(room, end, BLOCK_BYTES), reverse=shift > 0):
                file.seek(start)
                block = file.read(BLOCK_BYTES)
                file.seek(start + shift)
                file.write(block)
            file.truncate(end + shift)
        file.seek(0)
        file.write(header)


def word_with(words: bytes | bytearray, *needles: bytes) -> bytes | None:
    """Of a batch's words, one that holds any of `needles`."""
    for needle in needles:
        if (at := words.find(needle)) >= 0:
            return _word_at(words, at)
    return None


def word_not_utf8(words: bytes | bytearray) -> bytes | None:
    try:
        words.decode()
    except UnicodeDecodeError as error:
        return _word_at(words, error.start)
    return None


def _word_at(words: bytes | bytearray, at: int) -> bytes:
    return bytes(words[words.rfind(b"\n", 0, at) + 1 : words.index(b"\n", at)])

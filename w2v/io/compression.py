"""Unpacks gzip, bzip2, xz and Zstandard, which are told apart by content."""

import bz2
import io
import lzma
import re
from collections.abc import Callable
from typing import IO, Any

PACKED_BYTES = 1 << 16  # read at a time


def decompressed(stream: IO[bytes], head: bytes) -> IO[bytes] | None:
    """The content of a stream that starts with `head`, or None if it is not compressed."""
    if head.startswith(b"\x1f\x8b"):
        return _library_stream(stream, "gz")
    if re.match(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", head):  # pzstd starts with a skippable frame
        return _library_stream(stream, "zst")
    if re.match(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", head):
        return io.BufferedReader(_JoinedStreams(stream, bz2.BZ2Decompressor))
    if head.startswith(b"\xfd7zXZ\0"):
        return io.BufferedReader(_JoinedStreams(stream, lzma.LZMADecompressor))
    return None


def _library_stream(stream: IO[bytes], format: str) -> IO[bytes]:
    from xopen import xopen  # it takes 12 ms to import

    return xopen(stream, "rb", threads=0, format=format)


class _JoinedStreams(io.RawIOBase):
    """Reads all the streams that a parallel compressor, or `cat`, has put in one file.

    `bz2.open` and `lzma.open` end without a word at a later stream that is damaged, or that follows padding.
    """

    def __init__(self, file: IO[bytes], decompressor: Callable[[], Any]) -> None:
        self.file, self.new_decompressor, self.decompressor = file, decompressor, decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while True:
            packed = b""
            if self.decompressor.eof:
                packed = self.decompressor.unused_data
                while not (packed := packed.lstrip(b"\0")):
                    if not (packed := self.file.read(PACKED_BYTES)):
                        return 0
                self.decompressor = self.new_decompressor()
            elif self.decompressor.needs_input and not (packed := self.file.read(PACKED_BYTES)):
                raise EOFError("it ends inside a compressed stream")
            if data := self.decompressor.decompress(packed, len(buffer)):
                buffer[: len(data)] = data
                return len(data)

"""The one place that opens input: files, folders and stdin; plain, compressed or zipped."""

import codecs
import io
import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO, cast

from xopen import xopen

from w2v.errors import InputError, SettingError

PathLike = str | os.PathLike[str]

BLOCK_BYTES = 1 << 20
MAX_UNBROKEN_BYTES = 16 << 20
ENCODING_HINT = "save it as UTF-8, or name its encoding with --encoding (such as latin-1 or utf-16)"


@dataclass(frozen=True)
class Source:
    """An open, unpacked stream of bytes, and the name to use for it in messages."""

    name: str
    stream: IO[bytes]
    is_plain_file: bool = False  # then it can be mapped

    def read(self, size: int = BLOCK_BYTES) -> bytes:
        with reading(self.name):
            return self.stream.read(size)

    def read_available(self) -> bytes:
        """Does not wait for a full block: the writer of a pipe may be waiting for our answer."""
        with reading(self.name):
            return cast(io.BufferedIOBase, self.stream).read1(BLOCK_BYTES)

    def utf8_blocks(self, encoding: str, errors: str, eager: bool = False) -> Iterator[bytes]:
        """The text as UTF-8 without a BOM, cut anywhere.

        Under the defaults bytes pass unchecked, so that the caller decides which stray ones matter.
        """
        check_codec(encoding, errors)
        blocks: Iterator[bytes] = iter(self.read_available if eager else self.read, b"")
        if codecs.lookup(encoding).name != "utf-8" or errors not in ("strict", "surrogateescape"):
            texts = codecs.iterdecode(blocks, encoding, errors)
            blocks = (text.encode("utf-8", "surrogateescape") for text in texts)
        try:
            first = next(blocks, b"")
            if errors == "strict" and first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise InputError(f"{self.name} is not UTF-8; {ENCODING_HINT}")
            yield first.removeprefix(codecs.BOM_UTF8)
            yield from blocks
        except UnicodeError as error:
            raise InputError(f"{self.name} is not {encoding} ({error}); {ENCODING_HINT}") from error


def check_codec(encoding: str, errors: str) -> None:
    try:
        "".encode(encoding)
        codecs.lookup_error(errors)
    except LookupError as error:
        raise SettingError(str(error)) from error


def display_name(path: PathLike) -> str:
    return "stdin" if path == "-" else os.fspath(path)


def list_files(paths: Iterable[PathLike]) -> list[PathLike]:
    """Replaces each folder by the visible files below it, sorted. Fails now if a path is missing."""
    files: list[PathLike] = []
    for path in paths:
        with reading(display_name(path)):
            if path != "-" and Path(path).is_dir():
                if not (found := sorted(_files_below(Path(path)))):
                    raise InputError(f"the folder {path} holds no files")
                files += found
            else:
                if path != "-":
                    Path(path).stat()
                files.append(path)
    return files


def open_sources(path: PathLike) -> Iterator[Source]:
    """Yields the file's content, or that of each file in a zip. A source closes when the next is taken."""
    name = display_name(path)
    with ExitStack() as stack, reading(name):
        raw = io.FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else io.FileIO(path)
        raw.name = ""  # so that xopen goes by the content, and not by a suffix
        file = stack.enter_context(io.BufferedReader(raw))
        if not file.peek(4).startswith(b"PK\x03\x04"):
            stream = stack.enter_context(xopen(file, "rb", threads=0))
            yield Source(name, stream, stream is file and path != "-" and Path(path).is_file())
            return
        whole: IO[bytes] = file
        if not file.seekable():  # a zip's index is at its end
            whole = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, whole)
        archive = stack.enter_context(zipfile.ZipFile(whole))
        for entry in sorted(archive.infolist(), key=lambda entry: PurePosixPath(entry.filename)):
            member = PurePosixPath(entry.filename)
            if not entry.is_dir() and not any(map(_is_hidden, member.parts)):
                with archive.open(entry) as packed, xopen(packed, "rb", threads=0) as stream:
                    yield Source(f"{name}:{member}", stream)


def cut_blocks(pieces: Iterable[bytes], separators: bytes, least: int, name: str) -> Iterator[bytearray]:
    """Regroups the bytes into blocks of at least `least`, that end after a CR or one of `separators`."""
    block = bytearray()
    for piece in pieces:
        block += piece
        if len(block) < least:
            continue
        # A CR in last place may be half of a CRLF.
        end = 1 + max(map(block.rfind, separators))
        end = max(end, 1 + block.rfind(b"\r", end, -1))
        if len(block) - end > MAX_UNBROKEN_BYTES:
            missing = "space" if b" " in separators else "line end"
            raise InputError(
                f"{name} has over {MAX_UNBROKEN_BYTES >> 20} MB without a {missing}: is it text?"
            )
        if end:
            rest = block[end:]
            del block[end:]
            yield block
            block = rest
    if block:
        yield block


def line_batches(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Iterator[list[str]]:
    """Every line, without its end, in batches of what has arrived."""
    count = 0
    for source in open_sources(path):
        for block in cut_blocks(source.utf8_blocks(encoding, errors, eager=True), b"\n", 1, source.name):
            try:
                text = block.decode("utf-8", errors)
            except UnicodeDecodeError as error:
                number = count + len(block[: error.end].splitlines())
                raise InputError(f"{source.name}, line {number} is not UTF-8; {ENCODING_HINT}") from error
            lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
            count += len(lines)
            yield lines


def read_lines(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Iterator[tuple[str, str]]:
    """Yields ("file, line N", text) for each line that is not blank, trimmed."""
    name = display_name(path)
    for number, line in enumerate(chain.from_iterable(line_batches(path, encoding, errors)), 1):
        if text := line.strip(" \t"):
            yield f"{name}, line {number}", text


def split_words(line: str) -> list[str]:
    """Only spaces and tabs separate words. A no-break space, say, is part of one."""
    return list(filter(None, line.replace("\t", " ").split(" ")))


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _files_below(folder: Path) -> Iterator[Path]:
    for entry in folder.iterdir():
        if not _is_hidden(entry.name):
            yield from _files_below(entry) if entry.is_dir() else [entry]


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turns any failure into an InputError that names the file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decompressor has an error class of its own
        reason = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
        raise InputError(f"cannot read {name}: {reason}") from error

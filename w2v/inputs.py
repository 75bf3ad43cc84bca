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
from pathlib import Path, PurePosixPath
from typing import IO

from xopen import xopen

from w2v.errors import InputError, SettingError

PathLike = str | os.PathLike[str]

BLOCK_BYTES = 1 << 20
ENCODING_HINT = "name the encoding with --encoding (such as latin-1 or utf-16)"


@dataclass(frozen=True)
class Source:
    """An open, unpacked stream of bytes, and the name to use for it in messages."""

    name: str
    stream: IO[bytes]

    def read(self, size: int = BLOCK_BYTES) -> bytes:
        with _reading(self.name):
            return self.stream.read(size)

    def utf8_blocks(self, encoding: str = "utf-8", errors: str = "strict") -> Iterator[bytes]:
        """The text as UTF-8 without a BOM, cut anywhere.

        Under the defaults bytes pass unchecked, so that the caller decides which stray ones matter.
        """
        check_codec(encoding, errors)
        blocks: Iterator[bytes] = iter(self.read, b"")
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
        with _reading(display_name(path)):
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
    with ExitStack() as stack, _reading(name):
        raw = io.FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else io.FileIO(path)
        file = stack.enter_context(io.BufferedReader(raw))
        if not file.peek(4).startswith(b"PK\x03\x04"):
            yield Source(name, stack.enter_context(xopen(file, "rb", threads=0)))
            return
        whole: IO[bytes] = file
        if not file.seekable():  # a zip's index is at its end
            whole = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, whole)
        archive = stack.enter_context(zipfile.ZipFile(whole))
        members = [PurePosixPath(entry.filename) for entry in archive.infolist() if not entry.is_dir()]
        for member in sorted(members):
            if not any(map(_is_hidden, member.parts)):
                with archive.open(str(member)) as packed, xopen(packed, "rb", threads=0) as stream:
                    yield Source(f"{name}:{member}", stream)


def read_lines(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Iterator[tuple[str, str]]:
    """Yields ("file, line N", text) for each line that is not blank, whatever its line end."""
    for source in open_sources(path):
        content = b"".join(source.utf8_blocks(encoding, errors))
        for number, line in enumerate(content.splitlines(), 1):
            place = f"{source.name}, line {number}"
            try:
                text = line.decode("utf-8", errors).strip(" \t")
            except UnicodeDecodeError as error:
                raise InputError(f"{place} is not UTF-8; {ENCODING_HINT}") from error
            if text:
                yield place, text


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _files_below(folder: Path) -> Iterator[Path]:
    for entry in folder.iterdir():
        if not _is_hidden(entry.name):
            yield from _files_below(entry) if entry.is_dir() else [entry]


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each decompressor has an error class of its own
        reason = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
        raise InputError(f"cannot read {name}: {reason}") from error

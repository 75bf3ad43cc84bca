"""The one place that opens input: files, folders and stdin; plain, compressed or in an archive."""

import io
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any, cast

from w2v.errors import InputError, OutputError, W2VError
from w2v.io.compression import decompressed
from w2v.io.signatures import TAR, ZIP
from w2v.io.system import nameless_file, open_to_read

if TYPE_CHECKING:
    from w2v.io.archives import Member

PathLike = str | os.PathLike[str]

BLOCK_BYTES = 1 << 20
HEAD_BYTES = 1 << 16
MOST_LISTED = 20  # names in a message

# The error by which each library reports damage. A library is imported only when a file needs it.
_UNPACKERS = {
    "zlib": "error",
    "isal.igzip_lib": "IsalError",
    "zlib_ng.zlib_ng": "error",
    "lzma": "LZMAError",
    "backports.zstd": "ZstdError",
    "compression.zstd": "ZstdError",
    "zipfile": "BadZipFile",
    "tarfile": "TarError",
}
_SUFFIX = re.compile(r"(?i)(\.\w+)(\.(gz|bz2|xz|zst))?$")
# Names with a dot first, and what macOS, Windows, Office and Spark leave beside the files that they handle.
_HIDDEN = re.compile(
    r"\..*|__MACOSX|(?i:thumbs\.db|desktop\.ini)|~\$.*|_SUCCESS|_(common_)?metadata|_(started|committed)_.*",
    re.DOTALL,
)
_NOTES = re.compile(r"(?i)(readme|licen[cs]e|copying|notice|changelog|citation)\b")


@dataclass(frozen=True)
class Source:
    """An open, unpacked stream of bytes."""

    name: str  # for messages: the path, or archive.zip:member
    stream: IO[bytes]
    head: bytes  # how the stream starts: HEAD_BYTES of it or, from a pipe, at least its first line
    is_plain_file: bool = False  # then it can be mapped

    @property
    def suffix(self) -> str:
        """The one that names the format: .csv for a.CSV.gz, and for b.zip:a.csv."""
        found = _SUFFIX.search(self.name)
        return found[1].lower() if found else ""

    def read(self, size: int = BLOCK_BYTES) -> bytes:
        with reading(self.name):
            return self.stream.read(size)

    def read_available(self) -> bytes:
        """Does not wait for a full block: the writer of a pipe may be waiting for our answer."""
        with reading(self.name):
            return cast(io.BufferedIOBase, self.stream).read1(BLOCK_BYTES)

    @contextmanager
    def seekable(self, temp_dir: PathLike | None = None) -> Iterator[IO[bytes]]:
        """The unread source as a real file, for a format whose index is at its end."""
        if self.stream.seekable():
            yield self.stream
            return
        with ExitStack() as stack:
            try:
                copy = stack.enter_context(io.BufferedRandom(nameless_file(temp_dir)))
                shutil.copyfileobj(self, copy, BLOCK_BYTES)
                copy.seek(0)
            except OSError as error:
                folder = temp_dir or tempfile.gettempdir()
                raise OutputError(f"cannot unpack {self.name} in {folder}: {error.strerror}") from error
            yield copy


@contextmanager
def reading(name: str, *symptoms: type[Exception]) -> Iterator[None]:
    """Turns a failure to open, read or unpack into an InputError that names the file.

    `symptoms` are the further errors by which the enclosed parser shows that the file is damaged.
    """
    try:
        yield
    except W2VError:
        raise
    except _input_errors() + symptoms as error:
        reason = getattr(error, "strerror", None) or f"it is damaged or cut off ({error})"
        raise InputError(f"cannot read {name}: {reason}") from error


def _input_errors() -> tuple[type[Exception], ...]:
    loaded = (getattr(sys.modules[name], error) for name, error in _UNPACKERS.items() if name in sys.modules)
    return (OSError, EOFError, *loaded)


def display_name(path: PathLike) -> str:
    return "stdin" if path == "-" else os.fspath(path)


def listed(names: Sequence[object]) -> str:
    """The first few names, for a message."""
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    return ", ".join(map(str, names[:MOST_LISTED])) + more


def split_member(path: PathLike) -> tuple[PathLike, str | None]:
    """The file on disk, and NAME if the path is archive.zip:NAME. A file with a colon in its name wins."""
    text = os.fspath(path)
    if ":" in text and not os.path.lexists(text):
        for colon in re.finditer(":", text):
            if os.path.isfile(file := text[: colon.start()]):  # noqa: PTH113 (Path raises for a long name)
                return file, text[colon.end() :]
    return path, None


def list_files(paths: Iterable[PathLike]) -> list[PathLike]:
    """Replaces each folder by the visible files below it, sorted. Fails now if a path is missing."""
    files: list[PathLike] = []
    for path in paths:
        with reading(display_name(path)):
            if path != "-" and Path(path).is_dir():
                if not (found := list(files_below(path))):
                    raise InputError(f"the folder {path} holds no files")
                files += found
            else:
                if path != "-":
                    Path(split_member(path)[0]).stat()
                files.append(path)
    return files


def open_sources(path: PathLike, any_bytes: bool = False) -> Iterator[Source]:
    """The file's content, or that of each file in an archive. A source closes when the next is taken.

    An office document is a zip too, and is refused unless `any_bytes`.
    """
    with ExitStack() as stack:
        whole, wanted = _open_file(path, stack)
        if not _is_archive(whole, wanted):
            yield whole
            return
        for member in _members(whole, wanted, stack, in_order=True, any_bytes=any_bytes):
            with _open_member(whole, member) as source:
                yield source


@contextmanager
def open_source(path: PathLike, fits: Callable[[Source], bool] | None = None) -> Iterator[Source]:
    """For a reader of one file. Of several in an archive, it gets the only one that `fits`.

    A README or a licence never fits. If that leaves a choice, the error lists it.
    """
    with ExitStack() as stack:
        whole, wanted = _open_file(path, stack)
        if not _is_archive(whole, wanted):
            yield whole
            return

        def is_candidate(member: "Member") -> bool:
            if _NOTES.match(member.path.name):
                return False
            with _open_member(whole, member) as source:
                return fits is None or fits(source)

        members = list(_members(whole, wanted, stack, in_order=False))
        members = [member for member in members if member.path == PurePosixPath(wanted or "")] or members
        if len(members) > 1:
            members = list(filter(is_candidate, members)) or members
        if not members:
            raise InputError(f"{whole.name} holds no files")
        if len(members) > 1:
            paths = [member.path for member in members]
            raise InputError(f"{whole.name} holds {listed(paths)}; pick one, as in {whole.name}:{paths[0]}")
        yield stack.enter_context(_open_member(whole, members[0]))


def _is_hidden(name: str) -> bool:
    return name != ".." and bool(_HIDDEN.fullmatch(name))


def files_below(folder: PathLike) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if not _is_hidden(entry.name):
            yield from files_below(entry.path) if entry.is_dir() else [entry.path]


def _open_file(path: PathLike, stack: ExitStack) -> tuple[Source, str | None]:
    path, wanted = split_member(path)
    name = display_name(path)
    with reading(name):
        if path == "-":  # by `open`, so that what is typed at a Windows console comes as UTF-8
            file = stack.enter_context(open(sys.stdin.fileno(), "rb", closefd=False))  # noqa: SIM115
        else:
            file = stack.enter_context(io.BufferedReader(open_to_read(path)))
        if path != "-" and stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            source = Source(name, file, file.read(HEAD_BYTES), is_plain_file=True)
            file.seek(0)
        else:
            source = _streamed(name, file)
        return _unpacked(source, stack), wanted


def _is_archive(whole: Source, wanted: str | None) -> bool:
    is_archive = bool(re.match(ZIP, whole.head) or re.match(TAR, whole.head))
    if wanted is not None and not is_archive:
        raise InputError(f"cannot read {whole.name}:{wanted}: {whole.name} is not a zip or tar archive")
    return is_archive


def _members(
    whole: Source, wanted: str | None, stack: ExitStack, in_order: bool, any_bytes: bool = False
) -> Iterator["Member"]:
    """The visible members, or the `wanted` ones. A tar that is read `in_order` needs no copy on disk."""
    from w2v.io.archives import tar_members, zip_members

    others, is_found = [], False
    with reading(whole.name):
        if re.match(ZIP, whole.head):
            members = zip_members(stack.enter_context(whole.seekable()), whole.name, any_bytes)
        else:
            members = tar_members(whole.stream if in_order else stack.enter_context(whole.seekable()))
        for member in members:
            if any(map(_is_hidden, member.path.parts)):
                continue
            if wanted is None or member.is_named(wanted):
                is_found = True
                yield member
            else:
                others.append(member.path)
    if wanted is not None and not is_found:
        raise InputError(f"{whole.name} holds no {wanted}, but {listed(others) or 'nothing'}")


@contextmanager
def _open_member(whole: Source, member: "Member") -> Iterator[Source]:
    name = f"{whole.name}:{member.path}"
    with ExitStack() as stack:
        with reading(name):
            source = _unpacked(_streamed(name, stack.enter_context(member.open())), stack)
        yield source


def _unpacked(source: Source, stack: ExitStack) -> Source:
    content = decompressed(source.stream, source.head)
    return source if content is None else _streamed(source.name, stack.enter_context(content))


def _streamed(name: str, stream: IO[bytes]) -> Source:
    replay = _Replay(cast(io.BufferedIOBase, stream))
    return Source(name, io.BufferedReader(replay), replay.head)


class _Replay(io.RawIOBase):
    """Reads the head of a stream that cannot seek, and then gives the whole stream."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self.stream, self.head = stream, b""
        self.has_ended = False  # remembered, or a terminal would need a second Ctrl-D
        # The writer of a pipe may wait for our answer to its first line.
        while not (self.has_ended or len(self.head) == HEAD_BYTES or b"\n" in self.head):
            piece = stream.read1(HEAD_BYTES - len(self.head))
            self.head, self.has_ended = self.head + piece, not piece
        self.unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self.unread.readinto(buffer)
        if not count and not self.has_ended:
            count = self.stream.readinto1(buffer)
            self.has_ended = not count
        return count

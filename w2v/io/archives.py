"""Lists the files in a zip or tar archive, and picks them by name."""

import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any, NamedTuple, Self

from w2v.errors import InputError
from w2v.io.signatures import zipped_kind

# What zipfile raises for a damaged index, beside its own class: a version, an offset or a name is impossible.
ZIP_ERRORS = (zipfile.BadZipFile, NotImplementedError, ValueError)

_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_DEFLATE64 = 9  # the method that Windows uses for large files
_ENCRYPTED = 1  # a bit of a zip entry's flags


class Member(NamedTuple):
    path: PurePosixPath
    open: Callable[[], IO[bytes]]

    def is_named(self, wanted: str) -> bool:
        """By its path, its last part, a folder above it, or a pattern such as *.txt."""
        names = (self.path, PurePosixPath(self.path.name), *self.path.parents)
        return PurePosixPath(wanted) in names or fnmatchcase(str(self.path), wanted)


def zip_members(file: IO[bytes], name: str, any_bytes: bool) -> Iterator[Member]:
    """In the order of their names. A document that happens to be a zip is refused, unless `any_bytes`."""
    try:
        archive = zipfile.ZipFile(file)
    except ZIP_ERRORS as error:
        raise zipfile.BadZipFile(error) from error
    if not any_bytes and (kind := zipped_kind(archive.namelist())):
        raise InputError(f"cannot read {name}: it is {kind}")
    members = []
    for entry in archive.infolist():
        path = entry.filename.replace("\\", "/")  # as Windows PowerShell writes them
        if not path.endswith("/") and not stat.S_ISLNK(entry.external_attr >> 16):
            members.append(Member(PurePosixPath(path), partial(_open_entry, archive, entry, name)))
    return iter(sorted(members, key=lambda member: member.path))


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise InputError(f"cannot read {name}: it needs a password; unpack it first")
    if entry.compress_type not in _ZIP_METHODS:
        method = "Deflate64" if entry.compress_type == _DEFLATE64 else f"zip method {entry.compress_type}"
        raise InputError(f"cannot read {name}: it is compressed by {method}; unpack it first, as with unzip")
    try:
        return archive.open(entry)
    except ZIP_ERRORS as error:
        raise zipfile.BadZipFile(error) from error


class _TarHeader(tarfile.TarInfo):
    """Left alone, tarfile takes a damaged or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: Any) -> Self:
        follows_end_mark, archive.is_at_end_mark = getattr(archive, "is_at_end_mark", False), False
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            kind = type(error).__name__  # the subclasses are not public
            archive.is_at_end_mark = kind == "EOFHeaderError"
            if archive.is_at_end_mark or (follows_end_mark and kind == "EmptyHeaderError"):
                raise
            raise tarfile.ReadError(error) from error


def tar_members(stream: IO[bytes]) -> Iterator[Member]:
    """In the archive's order. Unless the stream can seek, a member is gone when the next is taken."""
    mode: Any = "r:" if stream.seekable() else "r|"
    # Reading on past the end mark finds archives that were joined, and reaches the compressor's checksum.
    archive = tarfile.open(fileobj=stream, mode=mode, tarinfo=_TarHeader, ignore_zeros=True)  # noqa: SIM115
    for entry in archive:
        if entry.isfile():
            yield Member(PurePosixPath(entry.name), partial(tarfile.ExFileObject, archive, entry))

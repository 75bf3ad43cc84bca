"""The one place that writes output: whole or not at all, compressed by its suffix."""

import errno
import fcntl
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from w2v.errors import OutputError
from w2v.io.inputs import PathLike

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
FULL_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def format_suffix(path: PathLike) -> str:
    """The suffix that names the format: ".bin" for "vectors.bin.gz"."""
    path = Path(path)
    return Path(path.stem if path.suffix in COMPRESSED_SUFFIXES else path).suffix.lower()


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike | None] = ()) -> None:
    """Fails before any work if an output cannot be written, or would replace an input or another output."""
    taken = {_identity(path, sys.stdin): "an input" for path in inputs if path is not None}
    for path in outputs:
        if path is None:
            continue
        with _writing(path):
            if (identity := _identity(path, sys.stdout)) in taken:
                raise OutputError(f"cannot write {path}: it is also {taken[identity]}; choose another name")
            taken[identity] = "another output"
            if path == "-" or _is_stream(Path(path)):
                continue
            if Path(path).is_dir() or os.fspath(path).endswith("/"):
                raise OutputError(f"cannot write {path}: it is a folder; give a file name")
            if Path(path).suffix == ".zip":
                raise OutputError(f"cannot write {path}: use one of {', '.join(COMPRESSED_SUFFIXES)}")
            folder = Path(path).resolve().parent
            if not folder.is_dir():
                raise OutputError(f"cannot write {path}: the folder {folder} does not exist")
            tempfile.TemporaryFile(dir=folder).close()


def is_terminal(path: PathLike) -> bool:
    if path == "-":
        return sys.stdout.isatty()
    if not Path(path).is_char_device():
        return False
    with _writing(path), Path(path).open("wb") as device:
        return device.isatty()


@contextmanager
def open_output(path: PathLike, compress: bool = True) -> Iterator[IO[bytes]]:
    """A stream whose content appears at `path` only if the block ends without an error."""
    with _writing(path):
        if path == "-":
            sys.stdout.flush()
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        elif _is_stream(Path(path)):
            with Path(path).open("ab") as device:
                yield device
        else:
            suffix = Path(path).suffix
            compression = suffix[1:] if compress and suffix in COMPRESSED_SUFFIXES else None
            with (
                _replacing(Path(path).resolve()) as descriptor,
                io.BufferedWriter(io.FileIO(descriptor, "w", closefd=False)) as file,
                xopen(file, "wb", threads=0, format=compression) as stream,
            ):
                yield stream


@contextmanager
def open_live(path: PathLike) -> Iterator[Callable[[bytes], None]]:
    """For a log, which is read while it grows: each write appears at once, and stays whatever follows."""
    with _writing(path), ExitStack() as stack:
        mode = "ab" if _is_stream(Path(path)) else "wb"
        file = sys.stdout.buffer if path == "-" else stack.enter_context(Path(path).open(mode))

        def write(data: bytes) -> None:
            file.write(data)
            file.flush()

        yield write


def write_numbered(path: PathLike, words: bytearray, numbers: list[int]) -> None:
    """The C tool's layout for counts and classes. Each of `words` ends in a line feed."""
    with open_output(path) as stream:
        stream.writelines(b"%s %d\n" % entry for entry in zip(words.split(b"\n")[:-1], numbers, strict=True))


@contextmanager
def scratch_file(folder: PathLike | None = None) -> Iterator[IO[bytes]]:
    """A file without a name, which the system removes however the process ends."""
    name = f"a temporary file in {folder or tempfile.gettempdir()}"
    with ExitStack() as stack:
        stack.enter_context(_writing(name, only=FULL_DISK))  # other errors in the block are not this file's
        with _writing(name):
            file = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        yield file


@contextmanager
def _replacing(target: Path) -> Iterator[int]:
    # The name is fixed, so the next run takes over what a killed one left. The lock keeps two runs apart.
    partial = target.with_name(f".{target.name}.partial")
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    with io.FileIO(descriptor, "w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OutputError(f"cannot write {target}: another process is writing it") from None
        try:
            file.truncate()
            if target.exists():
                shutil.copymode(target, partial)
            yield descriptor
            os.fsync(descriptor)
            partial.replace(target)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise


def _is_stream(path: Path) -> bool:
    """Not a file to replace. /dev/stdout counts also when the shell has pointed it at one."""
    return path.is_char_device() or path.is_fifo() or path.match("/dev/std*") or path.match("/dev/fd/*")


def _identity(path: PathLike, standard: IO[str]) -> object:
    """Equal for two names of one regular file, also through links and shell redirection."""
    file = Path(f"/dev/fd/{int(standard is sys.stdout)}" if path == "-" else path)
    if file.is_file():
        status = file.stat()
        return status.st_dev, status.st_ino
    if path == "-":
        return standard
    return object() if _is_stream(file) else file.resolve()


@contextmanager
def _writing(name: PathLike, only: tuple[int, ...] = ()) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        if only and error.errno not in only:
            raise
        name = "stdout" if name == "-" else name
        raise OutputError(f"cannot write {name}: {error.strerror or error}") from error

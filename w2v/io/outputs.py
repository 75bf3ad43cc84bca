"""The one place that writes output: whole or not at all, compressed by its suffix.

A job declares its files with `committing`, and writes each with `open_output`.
"""

import io
import os
import stat
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any, cast

from w2v.errors import OutputError, W2VWarning
from w2v.io.inputs import PathLike, split_member
from w2v.io.partial import PartialFile
from w2v.io.signals import HeldSignals
from w2v.io.system import FULL_DISK, InUseError, is_on_terminal, is_stream, nameless_file

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
PIECE_BYTES = 1 << 16  # a tenth of a second for xz
STDIN, STDOUT = 0, 1

Paths = Iterable[PathLike | None]


class _Job:
    """The files of one command or call. Inputs and outputs are keyed by `_identity`."""

    def __init__(self) -> None:
        self.inputs: set[object] = set()
        self.outputs: dict[object, PathLike] = {}
        self.written: dict[PartialFile, PathLike] = {}

    def declare(self, outputs: Paths, inputs: Paths) -> None:
        self.inputs |= {_identity(split_member(path)[0], STDIN) for path in inputs if path is not None}
        declared: dict[object, PathLike] = {}
        for path in outputs:
            if path is not None:
                with _writing(path):
                    if (identity := _identity(path, STDOUT)) in declared:
                        raise _clash(path, "another output")
                declared[identity] = path
        for identity, path in (self.outputs | declared).items():
            if identity in self.inputs:
                raise _clash(path, "an input")
            if identity not in self.outputs:
                _check_writable(path)
        self.outputs |= declared

    @contextmanager
    def partial_file(self, path: PathLike) -> Iterator[PartialFile]:
        """It joins the files to commit if the block ends without an error."""
        target = Path(path).resolve()
        if any(file.target == target for file in self.written):
            raise _clash(path, "another output")
        with ExitStack() as on_failure:
            file = on_failure.enter_context(closing(PartialFile(target)))
            yield file
            os.fsync(file.descriptor)
            self.written[file] = path
            on_failure.pop_all()

    def commit(self) -> None:
        in_use = []
        with HeldSignals():
            # A copy can still fail for want of room, so copies go before any renaming.
            for file in sorted(self.written, key=lambda file: not file.must_be_copied):
                with _writing(path := self.written[file]):
                    if spare := file.commit():
                        in_use.append(f"cannot write {path}: {InUseError()}, so the new file is {spare}")
        if in_use:  # only now, or the other files would be lost
            raise OutputError("; ".join(in_use))

    def close(self) -> None:
        for file in self.written:
            file.close()


_current_job: ContextVar[_Job | None] = ContextVar("job", default=None)


@contextmanager
def committing(outputs: Paths, inputs: Paths = ()) -> Iterator[None]:
    """A job that writes `outputs`. They appear together when the block ends, and after an error none does.

    It fails at once if an output cannot be written, or would replace an input or another output.
    A block inside another joins that one's job, and may declare its outputs again. None is skipped.
    """
    with _joined_job() as job:
        job.declare(outputs, inputs)
        yield


@contextmanager
def at_once() -> Iterator[None]:
    """For a checkpoint: what is written in this block does not wait for the end of the job around it."""
    with _as_current(None):
        yield


@contextmanager
def _joined_job() -> Iterator[_Job]:
    """The job in progress, or else one that is committed at the end of the block."""
    if job := _current_job.get():
        yield job
        return
    with closing(_Job()) as job, _as_current(job):
        yield job
        job.commit()


@contextmanager
def _as_current(job: _Job | None) -> Iterator[None]:
    token = _current_job.set(job)
    try:
        yield
    finally:
        _current_job.reset(token)


def format_suffix(path: PathLike) -> str:
    """The suffix that names the format: ".bin" for "vectors.bin.gz"."""
    path = Path(path)
    return Path(path.stem if path.suffix in COMPRESSED_SUFFIXES else path).suffix.lower()


def is_terminal(path: PathLike) -> bool:
    if path == "-":
        return is_on_terminal(sys.stdout)
    if not (is_stream(Path(path)) and Path(path).is_char_device()):
        return False
    with _writing(path), Path(path).open("wb") as device:
        return is_on_terminal(device)


@contextmanager
def open_output(path: PathLike, compress: bool = True) -> Iterator[IO[bytes]]:
    """A stream whose content appears at `path` when the job is committed, or else after the block."""
    with _writing(path):
        if path == "-":
            sys.stdout.flush()
            yield cast(IO[bytes], _Stdout())
            sys.stdout.buffer.flush()
        elif is_stream(Path(path)):
            with io.BufferedWriter(_NamedFile(path, "a", shown_as=path)) as device:
                yield device
        else:
            with (
                _joined_job() as job,
                job.partial_file(path) as partial,
                io.BufferedWriter(_NamedFile(partial.descriptor, "w", shown_as=path)) as file,
                _compressing(file, Path(path).suffix if compress else "") as stream,
            ):
                yield stream


@contextmanager
def open_live(path: PathLike) -> Iterator[Callable[[bytes], None]]:
    """For a log, which is read while it grows: each write appears at once, and stays whatever follows.

    A log that can no longer be written ends with a warning, since the job is worth more than its log.
    """
    with _writing(path):
        file = None if path == "-" else Path(path).open("ab" if is_stream(Path(path)) else "wb")  # noqa: SIM115
    has_failed = False

    def write(data: bytes) -> None:
        nonlocal has_failed
        if has_failed:
            return
        try:
            with _writing(path):
                stream = file or sys.stdout.buffer
                stream.write(data)
                stream.flush()
        except OutputError as error:
            has_failed = True
            warnings.warn(f"{error}; going on without the log", W2VWarning, stacklevel=2)

    try:
        yield write
    finally:
        if file:
            with suppress(OSError):  # closing tries a failed write again
                file.close()


def write_numbered(path: PathLike, words: bytearray, numbers: list[int]) -> None:
    """The C tool's layout for counts and classes. Each of `words` ends in a line feed."""
    with open_output(path) as stream:
        stream.writelines(b"%s %d\n" % entry for entry in zip(words.split(b"\n")[:-1], numbers, strict=True))


@contextmanager
def scratch_file(folder: PathLike | None = None) -> Iterator[IO[bytes]]:
    """A file without a name, which the system removes however the process ends."""
    name = f"a temporary file in {folder or tempfile.gettempdir()}"
    with ExitStack() as stack:
        stack.enter_context(_writing(name, only=FULL_DISK))  # for writes that go straight to the descriptor
        with _writing(name):
            file = stack.enter_context(nameless_file(folder))
        yield stack.enter_context(io.BufferedRandom(_NamedFile(file.fileno(), "r+", shown_as=name)))


class _NamedFile(io.FileIO):
    """A failed write names this file, whichever others are open around it."""

    def __init__(self, file: int | PathLike, mode: str, shown_as: PathLike) -> None:
        super().__init__(file, mode, closefd=not isinstance(file, int))
        self.shown_as = shown_as

    def write(self, data: Any) -> int:
        with _writing(self.shown_as):
            return super().write(data)


class _Stdout(io.BufferedIOBase):
    """Likewise for stdout, which stays open."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        with _writing("-"):
            written = sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
            return written


class _InPieces(io.BufferedIOBase):
    """Ctrl-C waits for a call into a compressor, and xz takes seconds over a megabyte."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        content = memoryview(data)
        for start in range(0, content.nbytes, PIECE_BYTES):
            self.stream.write(content.cast("B")[start : start + PIECE_BYTES])
        return content.nbytes


@contextmanager
def _compressing(file: IO[bytes], suffix: str) -> Iterator[IO[bytes]]:
    if suffix not in COMPRESSED_SUFFIXES:
        yield file
        return
    from xopen import xopen  # it takes 12 ms to import

    with xopen(file, "wb", threads=0, format=suffix[1:]) as stream:
        yield cast(IO[bytes], _InPieces(stream))


def _check_writable(path: PathLike) -> None:
    with _writing(path):
        if path == "-" or is_stream(Path(path)):
            return
        if Path(path).is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise OutputError(f"cannot write {path}: it is a folder; give a file name")
        if Path(path).suffix == ".zip":
            raise OutputError(f"cannot write {path}: use one of {', '.join(COMPRESSED_SUFFIXES)}")
        target = Path(path).resolve()
        if not target.parent.is_dir():
            raise OutputError(f"cannot write {path}: the folder {target.parent} does not exist")
        with closing(PartialFile(target)) as trial:
            trial.check_target()


def _clash(path: PathLike, other: str) -> OutputError:
    return OutputError(f"cannot write {path}: it is also {other}; choose another name")


def _identity(path: PathLike, standard_descriptor: int) -> object:
    """Equal for two names of one regular file, also through links and shell redirection."""
    with suppress(OSError, ValueError):
        status = os.fstat(standard_descriptor) if path == "-" else Path(path).stat()
        if stat.S_ISREG(status.st_mode) and status.st_ino:  # some network drives number every file 0
            return status.st_dev, status.st_ino
    if path == "-":
        return standard_descriptor
    return object() if is_stream(Path(path)) else Path(path).resolve()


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

"""All that differs between operating systems: resources, signals, streams, paths, and files that are in use.

No other Python module asks which system it is on. csrc/system.h does the same for compiled code.
"""

import errno
import io
import math
import os
import re
import signal
import stat
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

if sys.platform == "win32":
    from w2v.io import win32

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)  # requests to end, besides Ctrl-C
    END_OF_INPUT = "Ctrl-Z and Enter"
else:
    import fcntl

    STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
    END_OF_INPUT = "Ctrl-D"

CLOSED_PIPE_STATUS = 128 + 13  # as if SIGPIPE had ended the process
FULL_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# How long to wait for another program to close a file. Virus scanners and indexers open each new one briefly.
PATIENCE_SECONDS = 3.0

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")


class InUseError(OSError):
    """Windows lets nobody replace a file that a program has open, unless that program allows it."""

    def __init__(self) -> None:
        super().__init__("a program has it open")


# Cores and memory


def visible_cores() -> int:
    """The cores that this process may run on, whatever share of their time it gets."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def usable_cores() -> int:
    """The visible cores, or fewer under a container's CPU quota."""
    return min([visible_cores(), *_cpu_quotas()])


def usable_memory() -> int:
    """The machine's memory in bytes, or less under a container's limit."""
    if sys.platform == "win32":
        limits = [win32.physical_memory()]
    else:
        limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for group in _cgroups("memory"):
        limits += _numbers(group / "memory.max") + _numbers(group / "memory.limit_in_bytes")
    return min(limits)


@cache
def _cpu_quotas() -> list[int]:
    """In cores, rounded up. A quota is so many microseconds of CPU time in each period."""
    quotas = []
    for group in _cgroups("cpu"):
        match _numbers(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us"):
            case [quota, period]:
                quotas.append(math.ceil(quota / period))
    return quotas


def _cgroups(controller: str) -> Iterator[Path]:
    """The folders of this process's Linux control group and of those above it, in version 1 and 2."""
    for line in _read(OWN_CGROUPS).splitlines():
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            root = CGROUP_ROOT / controller if controllers else CGROUP_ROOT
            group = Path(name.lstrip("/"))
            yield from (root / folder for folder in (group, *group.parents))


def _numbers(*files: Path) -> list[int]:
    """Leaves out "max" and -1, which mean that there is no limit."""
    return [int(field) for file in files for field in _read(file).split() if field.isdigit()]


def _read(file: Path) -> str:
    try:
        return os.fsdecode(file.read_bytes())
    except OSError:
        return ""


# Streams and paths


def prepare_streams() -> None:
    """For a command. On Windows too, a pipe or a file then gets UTF-8 with LF line ends."""
    if sys.platform == "win32":
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            stream = getattr(sys, name)
            if stream and stream is getattr(sys, f"__{name}__") and not is_on_terminal(stream):
                raw = _Redirected(stream.fileno(), mode, closefd=False)
                buffer = io.BufferedReader(raw) if mode == "r" else io.BufferedWriter(raw)
                errors = "backslashreplace" if name == "stderr" else "surrogateescape"
                text = io.TextIOWrapper(buffer, "utf-8", errors, "\n", line_buffering=name == "stderr")
                setattr(sys, name, text)


class _Redirected(io.FileIO):
    """A standard stream on Windows, where NUL passes for a terminal, and a closed pipe gives EINVAL."""

    def isatty(self) -> bool:
        return False

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL and stat.S_ISFIFO(os.fstat(self.fileno()).st_mode):
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def is_on_terminal(stream: IO[Any]) -> bool:
    if sys.platform == "win32":
        # `isatty` is also true of NUL.
        buffer = getattr(stream, "buffer", stream)
        return type(getattr(buffer, "raw", buffer)).__name__ == "_WindowsConsoleIO"
    return stream.isatty()


def is_stream(path: Path) -> bool:
    """Not a file to replace. /dev/stdout counts also when the shell has pointed it at one."""
    if sys.platform == "win32":  # the full names of NUL, CON and named pipes
        return bool(re.match(r"\\\\\.\\(?!\w:)", os.path.abspath(path)))  # noqa: PTH100 (Path does not ask Windows)
    return path.is_char_device() or path.is_fifo() or path.match("/dev/std*") or path.match("/dev/fd/*")


def expand_path(argument: str) -> list[str]:
    """What a Unix shell would have made of a path on the command line. Those of Windows pass it as typed."""
    if sys.platform == "win32":
        import glob

        argument = os.path.expanduser(argument)  # noqa: PTH111 (Path would drop a final slash)
        # No name there can hold * or ?, but one can hold brackets. `patterns` sees to ** on every system.
        if re.search(r"[*?]", os.path.splitdrive(argument)[1]) and "**" not in argument:
            return sorted(glob.glob(argument.replace("[", "[[]"))) or [argument]  # noqa: PTH207
    return [argument]


def open_to_read(path: str | os.PathLike[str]) -> io.FileIO:
    """While it is open, or mapped, a new file can still take its name."""
    if sys.platform == "win32":
        if not is_stream(Path(path)) and Path(path).is_dir():  # Windows would only say that access is denied
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        return io.FileIO(win32.open_file(path, win32.GENERIC_READ, win32.SHARE_ALL))
    return io.FileIO(path)


def nameless_file(folder: str | os.PathLike[str] | None) -> io.FileIO:
    """Without a buffer. The system removes it however the process ends."""
    if sys.platform == "win32":
        # In a folder where it may not write, `tempfile` tries two billion names.
        path = Path(folder or tempfile.gettempdir(), f"w2v-{os.urandom(8).hex()}.tmp")
        flags = os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_TEMPORARY | os.O_SHORT_LIVED
        return io.FileIO(os.open(path, flags), "r+")
    return tempfile.TemporaryFile(dir=folder, buffering=0)


# A held file is one that a writer has made and still has open. No other writer takes its name or removes it.

if sys.platform == "win32":
    # Windows sees to that itself, and the holder renames and removes the file through its descriptor.

    def hold_new(path: Path) -> int | None:
        """The descriptor of a new file, or None if the name is taken. It replaces one that nobody holds."""
        if ":" in path.name:  # it would be a hidden part of another file
            raise OSError("a name cannot hold a colon on Windows")
        with suppress(OSError):
            path.unlink()
        access = win32.GENERIC_READ | win32.GENERIC_WRITE | win32.DELETE
        try:
            return win32.open_file(path, access, win32.SHARE_READ, win32.CREATE_NEW)
        except FileExistsError:
            return None
        except PermissionError:
            # A name whose file is about to be deleted is refused too. So try the folder with another.
            nameless_file(path.parent).close()
            return None

    def remove_held(descriptor: int, path: Path) -> None:
        path.chmod(stat.S_IWRITE)  # or a read-only file would stay
        win32.delete_when_closed(descriptor)

    def rename_held(descriptor: int, path: Path, target: Path) -> None:
        _patiently(lambda: _replace(descriptor, target))

    def check_not_in_use(path: Path) -> None:
        with suppress(PermissionError, FileNotFoundError):  # without the right to move it, it may be writable
            _patiently(lambda: os.close(_open_to_move(path)))

    def is_protected(path: Path) -> bool:
        """Whether its owner alone may replace it."""
        return False

    def _replace(descriptor: int, target: Path) -> None:
        """Windows replaces no file that is open. But one that `open_to_read` has opened can step aside."""
        with suppress(PermissionError):
            return win32.rename(descriptor, target, replaces=True)
        try:
            old = _open_to_move(target)
        except FileNotFoundError:  # another writer has just moved it
            return win32.rename(descriptor, target, replaces=False)
        aside, is_done = target.with_name(f".w2v-{os.urandom(4).hex()}.old"), False
        try:
            win32.rename(old, aside, replaces=False)
            try:
                with suppress(FileExistsError):  # another writer's file has come between
                    win32.rename(descriptor, target, replaces=False)
                    is_done = True
            except OSError:
                win32.rename(old, target, replaces=False)
                raise
        finally:
            os.close(old)
        _delete_when_unused(aside)
        if not is_done:
            _replace(descriptor, target)

    def _delete_when_unused(path: Path) -> None:
        """Unlike `unlink`, this also takes a file that is mapped."""
        with suppress(OSError):
            path.chmod(stat.S_IWRITE)
            os.close(os.open(path, os.O_RDONLY | os.O_TEMPORARY))

    def _open_to_move(path: Path) -> int:
        """Meanwhile no other writer can move it."""
        return win32.open_file(path, win32.DELETE, win32.SHARE_READ | win32.SHARE_WRITE)

    def _patiently(attempt: Callable[[], None]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return attempt()
            except OSError as error:
                if error.winerror != win32.ERROR_SHARING_VIOLATION and error.errno != errno.EEXIST:
                    raise
                if time.monotonic() > deadline:
                    raise InUseError from error
            time.sleep(0.01)

else:
    # A lock marks the file.

    def hold_new(path: Path) -> int | None:
        """The descriptor of a new file, or None if the name is taken. It replaces one that nobody holds."""
        with suppress(OSError), path.open("r+b", buffering=0) as file:
            if _try_lock(file.fileno()) and _is_at(file.fileno(), path):
                path.unlink()
        with suppress(FileExistsError):
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
            # Until it is locked, another writer may take it for abandoned.
            if _try_lock(descriptor) is not False and _is_at(descriptor, path):
                return descriptor
            os.close(descriptor)
        return None

    def remove_held(descriptor: int, path: Path) -> None:
        if _is_at(descriptor, path):
            path.unlink()

    def rename_held(descriptor: int, path: Path, target: Path) -> None:
        if not _is_at(descriptor, path):  # where locks hold on one machine only
            raise OSError("another process removed the unfinished file")
        path.replace(target)

    def check_not_in_use(path: Path) -> None:
        """That is no obstacle here."""

    def is_protected(path: Path) -> bool:
        """Whether its owner alone may replace it, as in a sticky folder."""
        folder = path.parent.stat()
        return bool(folder.st_mode & stat.S_ISVTX) and os.geteuid() not in (folder.st_uid, path.stat().st_uid)

    def _try_lock(descriptor: int) -> bool | None:
        """Locks a file until it is closed. False if another holds it; None where there are no locks."""
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            return None
        return True

    def _is_at(descriptor: int, path: Path) -> bool:
        try:
            return os.path.samestat(os.fstat(descriptor), path.lstat())
        except FileNotFoundError:
            return False

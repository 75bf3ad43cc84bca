"""All that differs between operating systems: resources, locks, signals and the names of devices."""

import errno
import fcntl
import math
import os
import signal
import stat
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import IO

STOP_SIGNALS = (signal.SIGTERM, signal.SIGHUP)  # requests to end, besides Ctrl-C
CLOSED_PIPE_STATUS = 128 + signal.SIGPIPE
FULL_DISK = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")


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


def read_at(file: IO[bytes], offset: int, size: int) -> bytes:
    """Leaves the file's position alone, so that several threads can read at once."""
    content = os.pread(file.fileno(), size, offset)
    while len(content) < size and (
        more := os.pread(file.fileno(), size - len(content), offset + len(content))
    ):
        content += more  # one call gives at most 2 GB
    return content


def try_lock(descriptor: int) -> bool | None:
    """Locks a file until it is closed. False if another holds it; None where there are no locks."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True


def is_protected(path: Path) -> bool:
    """Another user's file in a sticky folder, which we may not replace."""
    folder = path.parent.stat()
    return bool(folder.st_mode & stat.S_ISVTX) and os.geteuid() not in (folder.st_uid, path.stat().st_uid)


def is_stream(path: Path) -> bool:
    """Not a file to replace. /dev/stdout counts also when the shell has pointed it at one."""
    return path.is_char_device() or path.is_fifo() or path.match("/dev/std*") or path.match("/dev/fd/*")


def descriptor_path(descriptor: int) -> Path:
    return Path(f"/dev/fd/{descriptor}")

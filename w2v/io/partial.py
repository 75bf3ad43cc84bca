"""A new file's content, held under a hidden name until it is whole."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from w2v.io.system import is_protected, try_lock

LONGEST_STEM = 55  # characters of up to 4 bytes, which leaves room for our suffix in a name of 255 bytes
NOT_ALLOWED = (errno.EACCES, errno.EPERM, errno.EROFS)


class PartialFile:
    """Each writer has a file of its own, so of two that save to one name, the later one wins."""

    def __init__(self, target: Path) -> None:
        self.target = target
        try:
            self.path, self.descriptor = _create(target.parent, target.name)
        except OSError as error:
            if error.errno not in NOT_ALLOWED or not os.access(target, os.W_OK):
                raise
            # Only the file itself is writable, as when it is mounted into a read-only container.
            self.path, self.descriptor = _create(Path(tempfile.gettempdir()), target.name)
        with suppress(OSError):  # there is no old file, or the file system has no permissions
            shutil.copymode(target, self.path)

    @property
    def must_be_copied(self) -> bool:
        """As far as is known before trying to rename it."""
        return self.path.parent != self.target.parent or os.path.ismount(self.target)

    def check_target(self) -> None:
        """Fails if the old file can be neither replaced nor overwritten."""
        if self.target.exists():
            try:
                os.close(os.open(self.target, os.O_WRONLY))
            except OSError as error:
                # Renaming needs no right to the file, except in a sticky folder such as /tmp.
                if error.errno != errno.EACCES or self.must_be_copied or is_protected(self.target):
                    raise

    def commit(self) -> None:
        if not _is_at(self.descriptor, self.path):  # where locks hold on one machine only
            raise OSError("another process removed the unfinished file")
        try:
            self.path.replace(self.target)
        except OSError as error:
            if error.errno not in (errno.EBUSY, errno.EXDEV, *NOT_ALLOWED):  # EBUSY: a mount point
                raise
            self._overwrite_target()

    def close(self) -> None:
        """Removes the file, unless it has become the target."""
        with suppress(OSError):
            if _is_at(self.descriptor, self.path):
                self.path.unlink()
        os.close(self.descriptor)

    def _overwrite_target(self) -> None:
        """Grows the old file first, so that a full disk leaves its content as it was."""
        old_size = self.target.stat().st_size
        with open(self.descriptor, "rb", closefd=False) as source:
            try:
                with self.target.open("ab") as target:
                    source.seek(old_size)
                    shutil.copyfileobj(source, target)
            except OSError:
                os.truncate(self.target, old_size)
                raise
            with self.target.open("r+b") as target:
                source.seek(0)
                shutil.copyfileobj(source, target)
                target.truncate()
                os.fsync(target.fileno())


def _create(folder: Path, name: str) -> tuple[Path, int]:
    """The names are fixed, so that the next run finds what a killed one left. A lock marks those in use."""
    for number in count():
        path = folder / f".{name[:LONGEST_STEM]}.partial{number or ''}"
        _remove_if_abandoned(path)
        with suppress(FileExistsError):
            descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o666)
            # Until it is locked, another writer may take it for abandoned.
            if try_lock(descriptor) is not False and _is_at(descriptor, path):
                break
            os.close(descriptor)
    return path, descriptor


def _remove_if_abandoned(path: Path) -> None:
    with suppress(OSError), path.open("r+b", buffering=0) as file:
        if try_lock(file.fileno()) and _is_at(file.fileno(), path):
            path.unlink()


def _is_at(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.lstat())
    except FileNotFoundError:
        return False

"""A new file's content, held under a hidden name until it is whole."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from w2v.io.system import InUseError, check_not_in_use, hold_new, is_protected, remove_held, rename_held

LONGEST_STEM = 55  # characters of up to 4 bytes, which leaves room for our suffix in a name of 255 bytes
NOT_ALLOWED = (errno.EACCES, errno.EPERM, errno.EROFS)


class PartialFile:
    """Each writer has a file of its own, so of two that save to one name, the later one wins."""

    def __init__(self, target: Path) -> None:
        self.target, self.is_renamed = target, False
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
            check_not_in_use(self.target)
            try:
                os.close(os.open(self.target, os.O_WRONLY))
            except OSError as error:
                # Renaming needs no right to the file, except in a sticky folder such as /tmp.
                if error.errno != errno.EACCES or self.must_be_copied or is_protected(self.target):
                    raise

    def commit(self) -> Path | None:
        """Returns the name that it took instead, if a program has the old file open."""
        try:
            self._rename(self.target)
        except InUseError:  # the work may have taken hours
            stem, dot, suffixes = self.target.name.partition(".")
            names = (self.target.with_name(f"{stem}-new{number or ''}{dot}{suffixes}") for number in count())
            self._rename(spare := next(name for name in names if not name.exists()))
            return spare
        except OSError as error:
            if error.errno not in (errno.EBUSY, errno.EXDEV, *NOT_ALLOWED):  # EBUSY: a mount point
                raise
            self._overwrite_target()
        return None

    def close(self) -> None:
        """Removes the file, unless it has been renamed."""
        if not self.is_renamed:
            with suppress(OSError):
                remove_held(self.descriptor, self.path)
        os.close(self.descriptor)

    def _rename(self, target: Path) -> None:
        rename_held(self.descriptor, self.path, target)
        self.is_renamed = True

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
    """The names are fixed, so that the next run finds what a killed one left."""
    paths = (folder / f".{name[:LONGEST_STEM]}.partial{number or ''}" for number in count())
    return next((path, descriptor) for path in paths if (descriptor := hold_new(path)) is not None)

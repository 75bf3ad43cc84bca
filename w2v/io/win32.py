"""The calls of Windows that Python's own library lacks. Only `system` uses them, and it says why."""

import ctypes
import os
import struct
import sys
from ctypes import wintypes
from pathlib import Path
from typing import Any

assert sys.platform == "win32"

import msvcrt  # noqa: E402

# As in winnt.h, fileapi.h, minwinbase.h and winerror.h.
GENERIC_READ, GENERIC_WRITE, DELETE = 0x80000000, 0x40000000, 0x10000
SHARE_READ, SHARE_WRITE, SHARE_DELETE = 1, 2, 4
SHARE_ALL = SHARE_READ | SHARE_WRITE | SHARE_DELETE
CREATE_NEW, OPEN_EXISTING = 1, 3
FILE_RENAME_INFO, FILE_DISPOSITION_INFO = 3, 4
ERROR_SHARING_VIOLATION = 32

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)


def _function(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_kernel32, name)
    function.restype, function.argtypes = result, arguments
    return function


_BOOL, _DWORD, _HANDLE, _POINTER = wintypes.BOOL, wintypes.DWORD, wintypes.HANDLE, wintypes.LPVOID
_create_file = _function(
    "CreateFileW", ctypes.c_ssize_t, wintypes.LPCWSTR, _DWORD, _DWORD, _POINTER, _DWORD, _DWORD, _HANDLE
)
_set_information = _function("SetFileInformationByHandle", _BOOL, _HANDLE, ctypes.c_int, _POINTER, _DWORD)
_get_memory_status = _function("GlobalMemoryStatusEx", _BOOL, _POINTER)


def open_file(path: str | os.PathLike[str], access: int, share: int, creation: int = OPEN_EXISTING) -> int:
    """A descriptor in binary mode. Until it is closed, others may do to the file only what `share` says."""
    handle = _create_file(os.fspath(path), access, share, None, creation, 0, None)
    _check(handle != -1)
    return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)


def rename(descriptor: int, target: Path, replaces: bool) -> None:
    """The file must be open with DELETE access."""
    name = str(target.absolute()).encode("utf-16-le", "surrogatepass")
    _set(descriptor, FILE_RENAME_INFO, struct.pack("?PI", replaces, 0, len(name)) + name + bytes(4))


def delete_when_closed(descriptor: int) -> None:
    """The file must be open with DELETE access."""
    _set(descriptor, FILE_DISPOSITION_INFO, struct.pack("?", True))


def physical_memory() -> int:
    layout = struct.Struct("II7Q")  # MEMORYSTATUSEX: its own length, the load, and then the total
    status = ctypes.create_string_buffer(struct.pack("I", layout.size), layout.size)
    _check(_get_memory_status(status))
    _length, _load, total, *_ = layout.unpack(status.raw)
    return int(total)


def _set(descriptor: int, kind: int, information: bytes) -> None:
    _check(_set_information(msvcrt.get_osfhandle(descriptor), kind, information, len(information)))


def _check(has_worked: bool) -> None:
    if not has_worked:
        raise ctypes.WinError(ctypes.get_last_error())

"""The container of checkpoints and maps: NumPy's .npz, uncompressed and without pickles."""

import io
import math
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, Protocol, cast

import numpy as np
from numpy.lib import format as npy
from numpy.typing import ArrayLike, NDArray

from w2v.arrays import slices
from w2v.errors import InputError
from w2v.io.archives import ZIP_ERRORS
from w2v.io.inputs import PathLike, reading
from w2v.io.outputs import open_output

BLOCK_VALUES = 1 << 21  # of a part that is written or read in blocks

# NumPy parses an array's header as a Python literal, and lets these through.
_NOT_A_LITERAL = (SyntaxError, TokenError, TypeError, IndexError, RecursionError)


class Part(Protocol):
    """An array, or a stand-in for one that is too large to hold."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    @property
    def dtype(self) -> np.dtype[Any]: ...

    def __getitem__(self, rows: slice, /) -> NDArray[Any]: ...


def save_archive(path: PathLike, parts: Mapping[str, ArrayLike | Part]) -> None:
    with open_output(path, compress=False) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, given in parts.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as entry:
                if not getattr(given, "shape", ()):
                    npy.write_array(entry, np.asarray(given), allow_pickle=False)
                    continue
                part = cast(Part, given)
                header = {
                    "descr": npy.dtype_to_descr(part.dtype),
                    "fortran_order": False,
                    "shape": part.shape,
                }
                npy.write_array_header_1_0(entry, header)
                for rows in _blocks(part.shape):
                    entry.write(part[rows].tobytes())


def _blocks(shape: tuple[int, ...]) -> list[slice]:
    return slices(shape[0], BLOCK_VALUES // max(math.prod(shape[1:]), 1))


class Archive:
    """Reads parts on request. Unlike `np.load`, it allocates only what the file really holds."""

    def __init__(self, path: PathLike, first_part: str, kind: str) -> None:
        self.name = os.fspath(path)
        with reading(self.name, *ZIP_ERRORS), Path(path).open("rb") as file:
            if file.read(2) != b"PK" or f"{first_part}.npy" not in zipfile.ZipFile(file).namelist():
                raise InputError(f"{path} is not {kind}")

    def __getitem__(self, name: str) -> NDArray[Any]:
        with self._opened(name) as entry:
            stream = io.BytesIO(content := entry.read())
            shape, by_columns, dtype = npy_header(stream)
            values = np.require(np.frombuffer(content, dtype, offset=stream.tell()), requirements=["ALIGNED"])
            return values.reshape(shape, order="F" if by_columns else "C")

    def blocks(self, name: str, shape: tuple[int, ...], dtype: type) -> Iterator[tuple[slice, NDArray[Any]]]:
        """A part of a known shape, some rows at a time. Damage may show only at its end."""
        with self._opened(name) as entry:
            if npy_header(entry) != (shape, False, np.dtype(dtype)):
                raise InputError(f"{self.name} is damaged: its part {name} has the wrong shape")
            for rows in _blocks(shape):
                block_shape = rows.stop - rows.start, *shape[1:]
                content = entry.read(math.prod(block_shape) * np.dtype(dtype).itemsize)
                yield rows, np.frombuffer(content, dtype).reshape(block_shape)
            if entry.read(1):
                raise ValueError(f"its part {name} is too long")

    @contextmanager
    def _opened(self, name: str) -> Iterator[IO[bytes]]:
        # zipfile raises KeyError for a missing part, and RuntimeError for one that claims to be encrypted.
        with reading(self.name, KeyError, RuntimeError, *ZIP_ERRORS), zipfile.ZipFile(self.name) as archive:
            entry = archive.getinfo(f"{name}.npy")
            if (
                entry.compress_type != zipfile.ZIP_STORED
                or entry.compress_size > Path(self.name).stat().st_size
            ):
                raise ValueError(f"its part {name} has an impossible size")
            with archive.open(entry) as stream:
                yield stream


def npy_header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    """The shape, whether it is stored by columns, and the type. Raises ValueError if it is damaged."""
    read = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
    try:
        return read(stream)
    except _NOT_A_LITERAL as error:
        raise ValueError(f"its header is unreadable: {error}") from error

"""Matrices laid out as the kernel wants them."""

from typing import Protocol

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.errors import InputError, option
from w2v.io.npz import Part
from w2v.kernel import ROW_ALIGNMENT
from w2v.parallel import ordered_map, usable_memory

BLOCK_VALUES = 1 << 19  # a huge page, which the system places near the core that first writes to it


class Matrix(Part, Protocol):
    """Rows to read and write by number: an array, or a matrix that is spread over MPI ranks."""

    def __getitem__(self, rows: slice | Numbers, /) -> Floats: ...

    def __setitem__(self, rows: slice | Numbers, values: Floats, /) -> None: ...


def zero_rows(count: int, size: int) -> Floats:
    """Rows that start on a cache line and are padded to whole lines. NumPy asks for huge pages itself."""
    width = -(-size // ROW_ALIGNMENT) * ROW_ALIGNMENT
    memory = np.zeros(count * width + ROW_ALIGNMENT, np.float32)
    start = -memory.ctypes.data // memory.itemsize % ROW_ALIGNMENT
    return memory[start : start + count * width].reshape(count, width)


def randomise(rows: Floats, size: int, seed: int, stream: int = 0) -> None:
    """Uniform in +-0.5 / sqrt(size), so that a row is as long at any size. The padding stays zero.

    Threads fill it, which also spreads it over the memory of all sockets.
    """
    step = BLOCK_VALUES // rows.shape[1] + 1

    def fill(start: int) -> None:
        block, bits = rows[start : start + step], np.random.PCG64([seed, stream])
        bits.advance(start * rows.shape[1] // 2)  # a draw gives two floats
        np.random.Generator(bits).random(out=block, dtype=np.float32)
        block -= 0.5
        block *= size**-0.5
        block[:, size:] = 0

    list(ordered_map(fill, range(0, len(rows), step)))


def check_memory(count: int, size: int) -> None:
    """The system would promise the memory, and then kill the process when it is used."""
    needed, present = 4 * count * size, usable_memory()
    if needed > present:
        raise InputError(
            f"the model needs {needed / 1e9:,.1f} GB, and this process may use {present / 1e9:,.1f} GB; "
            f"lower {option('size')}, or keep fewer words with {option('min_count')} or {option('max_vocab')}"
        )

"""Matrices laid out as the kernel wants them."""

import os

import numpy as np
from numpy.typing import NDArray

from w2v.errors import InputError
from w2v.kernel import ROW_ALIGNMENT

Matrix = NDArray[np.float32]


def zero_rows(count: int, size: int) -> Matrix:
    """Rows that start on a cache line and are padded to whole lines. NumPy asks for huge pages itself."""
    width = -(-size // ROW_ALIGNMENT) * ROW_ALIGNMENT
    memory = np.zeros(count * width + ROW_ALIGNMENT, np.float32)
    start = -memory.ctypes.data // memory.itemsize % ROW_ALIGNMENT
    return memory[start : start + count * width].reshape(count, width)


def randomise(rows: Matrix, size: int, seed: int) -> None:
    """Uniform in +-0.5 / sqrt(size), so that a row is as long at any size. The padding stays zero."""
    np.random.default_rng([seed, 0]).random(out=rows, dtype=np.float32)
    rows -= 0.5
    rows *= size**-0.5
    rows[:, size:] = 0


def check_memory(count: int, size: int) -> None:
    """The system would promise the memory, and then kill the process when it is used."""
    needed, present = 4 * count * size, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if needed > present:
        raise InputError(
            f"the model needs {needed / 1e9:,.1f} GB, and this machine has {present / 1e9:,.1f} GB; "
            "lower -size, or keep fewer words with -min-count or --max-vocab"
        )

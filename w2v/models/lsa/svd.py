"""The largest singular values of a sparse matrix, by ARPACK's Lanczos method with the products on threads."""

from functools import reduce
from inspect import signature
from itertools import count

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh

from w2v.arrays import Floats
from w2v.errors import InputError
from w2v.events import Progress, Working
from w2v.parallel import one_blas_thread, thread_count, thread_pool

TOLERANCE = 1e-3  # of a vector's residual; the error of its value is about the square of that


def truncated_svd(bands: list[csr_array], size: int, seed: int, progress: Progress) -> tuple[Floats, Floats]:
    """The right singular vectors as columns, and their values, largest first."""
    width, steps = bands[0].shape[1], count(1)
    if not any(band.data.any() for band in bands):
        raise InputError("the text gave nothing to learn from: every word is spread evenly over it")
    transposes = [band.T for band in bands]
    with thread_pool(min(len(bands), thread_count())) as pool, one_blas_thread():

        def product(vector: Floats) -> Floats:
            progress(Working("Factorising", next(steps), None))
            terms = pool.map(lambda band, transposed: transposed @ (band @ vector), bands, transposes)
            total: Floats = reduce(np.add, terms)
            return total

        square = LinearOperator((width, width), product, dtype=np.float32)
        squares, axes = eigsh(square, size, tol=TOLERANCE, **_seeded(seed, width))
    axes = np.ascontiguousarray(axes[:, ::-1])
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(size)])  # an axis has no direction of its own
    return axes, np.sqrt(np.maximum(squares[::-1], 0))


def _seeded(seed: int, width: int) -> dict[str, object]:
    """Keywords that make `eigsh` repeatable. Before SciPy 1.17, only its first vector can be chosen."""
    random = np.random.default_rng(seed)
    return {"rng": random} if "rng" in signature(eigsh).parameters else {"v0": random.uniform(-1, 1, width)}

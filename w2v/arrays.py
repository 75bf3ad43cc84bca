"""The array types that the packages hand to each other, and the cutting of arrays into blocks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]  # a vector, or a matrix with a vector in each row
Doubles = NDArray[np.float64]  # probabilities and expected counts
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]  # row numbers, counts or offsets
Ids = NDArray[np.int32]  # of the words of a text
Bytes = NDArray[np.uint8]
Selection = slice | NDArray[Any] | list[int]  # of rows


def slices(count: int, step: int) -> list[slice]:
    """Cuts `count` rows into blocks of `step`, or of one if that is 0."""
    step = max(step, 1)
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]

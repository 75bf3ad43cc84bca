"""The array types that the packages hand to each other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]  # a vector, or a matrix with a vector in each row
Doubles = NDArray[np.float64]  # probabilities and expected counts
Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]  # row numbers, counts or offsets
Bytes = NDArray[np.uint8]
Selection = slice | NDArray[Any] | list[int]  # of rows

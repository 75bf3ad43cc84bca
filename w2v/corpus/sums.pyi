import numpy as np
from numpy.typing import NDArray

def sum_by_key(
    keys: NDArray[np.uint64], values: NDArray[np.float32] | NDArray[np.uint32]
) -> tuple[NDArray[np.uint64], NDArray[np.float64]]: ...

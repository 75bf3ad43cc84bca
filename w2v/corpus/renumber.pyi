import numpy as np
from numpy.typing import NDArray

def renumber(
    ids: NDArray[np.int32], numbers: NDArray[np.int32], keeps_lines: bool, has_neighbour: NDArray[np.uint8]
) -> tuple[NDArray[np.int32], int]: ...

import numpy as np
from numpy.typing import NDArray

def renumber(
    ids: NDArray[np.int32], numbers: NDArray[np.int32], last: int, keeps_lines: bool
) -> NDArray[np.int32]: ...

from typing import Any

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Floats, Numbers

ROW_MULTIPLE: int

def sample(
    words: NDArray[np.int32],
    topics: NDArray[np.int32],
    word_counts: NDArray[np.int32],
    inverse_totals: Floats,
    alphas: Floats,
    beta: float,
    seed: int,
) -> tuple[NDArray[Any], Doubles, float]: ...
def apply_moves(moves: NDArray[Any], word_counts: NDArray[np.int32], totals: Numbers) -> None: ...

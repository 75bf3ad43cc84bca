import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Floats, Numbers

LANES: int

def lower_bounds(
    costs: Floats,
    columns: Numbers,
    query: Doubles,
    places: NDArray[np.int32],
    counts: NDArray[np.int32],
    starts: Numbers,
) -> Doubles: ...

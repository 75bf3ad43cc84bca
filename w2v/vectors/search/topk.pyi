import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Numbers

def unpack(keys: NDArray[np.uint64]) -> tuple[Numbers, Floats]: ...

class TopK:
    keys: NDArray[np.uint64]
    def __init__(self, excluded: Numbers, top: int) -> None: ...
    def offer(self, scores: Floats, rows: Numbers) -> None: ...
    def offer_combined(
        self, cosines: Floats, rows: Numbers, plus: Numbers, minus: Numbers, multiply: bool
    ) -> None: ...

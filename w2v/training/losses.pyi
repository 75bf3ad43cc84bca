import numpy as np
from numpy.typing import NDArray

from w2v.training.rows import Rows

class Loss: ...

class NegativeSampling(Loss):
    def __init__(
        self, rows: Rows, table: NDArray[np.uint32], negatives: int, reuse: int, most_tiles: int
    ) -> None: ...

class HierarchicalSoftmax(Loss):
    def __init__(self, rows: Rows, starts: NDArray[np.int64], steps: NDArray[np.int32]) -> None: ...

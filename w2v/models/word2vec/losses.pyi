import numpy as np
from numpy.typing import NDArray

from w2v.engine.replica import Replica

class Loss: ...

class NegativeSampling(Loss):
    def __init__(
        self, rows: Replica, table: NDArray[np.uint32], negatives: int, reuse: int, most_tiles: int
    ) -> None: ...

class HierarchicalSoftmax(Loss):
    def __init__(self, rows: Replica, starts: NDArray[np.int64], steps: NDArray[np.int32]) -> None: ...

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats
from w2v.engine.replica import Replica

class CachedReplica(Replica):
    def __init__(self, inner: Replica, places: NDArray[np.int32]) -> None: ...
    def move_to(self, cache: Floats) -> None: ...

class MarkingReplica(Replica):
    def __init__(self, marks: NDArray[np.uint8], width: int) -> None: ...

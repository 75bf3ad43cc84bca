import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Numbers
from w2v.engine.replica import Replica

class Loss:
    most_outputs: int

class NegativeSampling(Loss):
    def __init__(
        self,
        replica: Replica,
        table: NDArray[np.uint32],
        negatives: int,
        reuse: int,
        sets: int,
        most_words: int,
    ) -> None: ...

class NoiseContrastive(NegativeSampling):
    def __init__(
        self,
        replica: Replica,
        table: NDArray[np.uint32],
        negatives: int,
        reuse: int,
        sets: int,
        most_words: int,
        offsets: Floats,
    ) -> None: ...

class Hinge(NegativeSampling):
    def __init__(
        self,
        replica: Replica,
        table: NDArray[np.uint32],
        negatives: int,
        reuse: int,
        sets: int,
        most_words: int,
        weight: float,
    ) -> None: ...

class HierarchicalSoftmax(Loss):
    def __init__(
        self, replica: Replica, starts: Numbers, steps: NDArray[np.int32], most_words: int
    ) -> None: ...

import numpy as np
from numpy.typing import NDArray

from w2v.training.losses import Loss
from w2v.training.pooling import Pooling
from w2v.training.rows import Rows
from w2v.training.windows import Windows

class Worker:
    views: list[Rows]
    tokens: int
    loss: float
    predictions: int
    def __init__(
        self,
        windows: Windows,
        inputs: Rows,
        losses: list[Loss],
        size: int,
        most_inputs: int,
        frozen: NDArray[np.uint8] | None,
        pooling: Pooling | None,
    ) -> None: ...
    def run(self, chunks: NDArray[np.int64], alphas: NDArray[np.float32], seed: int) -> None: ...
    def merge(self) -> None: ...

class SkipGram(Worker): ...
class Cbow(Worker): ...

import numpy as np
from numpy.typing import NDArray

from w2v.engine.replica import Replica
from w2v.models.word2vec.losses import Loss
from w2v.models.word2vec.pooling import Pooling
from w2v.models.word2vec.windows import Windows

class Worker:
    views: list[Replica]
    tokens: int
    loss: float
    predictions: int
    def __init__(
        self,
        windows: Windows,
        inputs: Replica,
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

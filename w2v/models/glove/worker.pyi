from typing import IO

import numpy as np
from numpy.typing import NDArray

from w2v.engine.matrices import Matrix

class GloveWorker:
    tokens: int
    loss: float
    predictions: int
    def __init__(
        self, file: IO[bytes], length: int, chunk_length: int, words: Matrix, contexts: Matrix, size: int
    ) -> None: ...
    def run(self, chunks: NDArray[np.int64], alphas: NDArray[np.float32], seed: int) -> None: ...
    def merge(self) -> None: ...

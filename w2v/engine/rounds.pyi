import numpy as np
from numpy.typing import NDArray

from w2v.models.word2vec.worker import Worker

class Rounds:
    def __init__(
        self,
        workers: list[Worker],
        share: int,
        threads: int,
        chunks: NDArray[np.int64],
        alphas: NDArray[np.float32],
        seed: int,
    ) -> None: ...
    def run(self, thread: int) -> None: ...
    def release(self) -> None: ...

import numpy as np
from numpy.typing import NDArray

class Places:
    def __init__(self, ids: NDArray[np.int32], start: int, end: int, words: int) -> None: ...
    def count(
        self, words: NDArray[np.int64], window: int
    ) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float32]]: ...

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.ids import IdFile

class Windows:
    tokens: int
    def __init__(
        self, ids: IdFile, keep: NDArray[np.uint32], chunk_length: int, margin: int, radius: int, strands: int
    ) -> None: ...
    def draw(self, chunk: int, seed: int) -> list[tuple[int, list[int]]]: ...

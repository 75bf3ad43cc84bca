import numpy as np
from numpy.typing import NDArray

from w2v.corpus.ids import IdFile

class Windows:
    tokens: int
    def __init__(
        self,
        ids: IdFile,
        keep: NDArray[np.uint32],
        chunk_length: int,
        margin: int,
        strands: int,
        radius: int,
        shrinks: bool,
        looks_left: bool,
        looks_right: bool,
    ) -> None: ...
    def draw(self, chunk: int, seed: int) -> list[tuple[int, list[int]]]: ...

import numpy as np
from numpy.typing import NDArray

from w2v.words import Words

def encode_rows(words: Words, first: int, rows: NDArray[np.float32], style: str) -> memoryview: ...

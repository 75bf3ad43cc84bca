from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.words import Words

class Tokens(NamedTuple):
    words: Words
    counts: NDArray[np.int64]
    ids: NDArray[np.int32]

def tokenise(text: bytes | bytearray | memoryview, line_end: str = ...) -> Tokens: ...

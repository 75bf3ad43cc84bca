import numpy as np
from numpy.typing import NDArray

from w2v.words import Words

def hash_ngrams(
    words: Words, min_n: int, max_n: int, buckets: int
) -> tuple[NDArray[np.int64], NDArray[np.int32]]: ...

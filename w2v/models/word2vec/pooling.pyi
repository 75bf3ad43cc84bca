import numpy as np
from numpy.typing import NDArray

from w2v.engine.replica import Replica
from w2v.models.word2vec.ngram_rows import NgramRows
from w2v.models.word2vec.windows import Windows

class Pooling:
    def __init__(
        self,
        own: Replica,
        ngrams: Replica,
        layout: NgramRows,
        own_rates: NDArray[np.float32],
        ngram_rates: NDArray[np.float32],
        size: int,
        windows: Windows,
    ) -> None: ...

import numpy as np
from numpy.typing import NDArray

from w2v.training.ngram_rows import NgramRows
from w2v.training.rows import Rows
from w2v.training.windows import Windows

class Pooling:
    def __init__(
        self,
        own: Rows,
        ngrams: Rows,
        layout: NgramRows,
        own_rates: NDArray[np.float32],
        ngram_rates: NDArray[np.float32],
        size: int,
        windows: Windows,
    ) -> None: ...

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats

def expected_counts(words: NDArray[np.int32], probabilities: Floats, alphas: Floats) -> Floats: ...
def log_likelihood(words: NDArray[np.int32], probabilities: Floats, mixtures: Floats) -> float: ...
def count_together(
    words: NDArray[np.int32], places: NDArray[np.int32], ranks: NDArray[np.uint16], top: int
) -> NDArray[np.int32]: ...

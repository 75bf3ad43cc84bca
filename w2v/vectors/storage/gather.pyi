import numpy as np
from numpy.typing import NDArray

def gather(
    data: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    size: int,
    divisors: NDArray[np.float32] | None = None,
) -> NDArray[np.float32]: ...
def measure(data: NDArray[np.uint8], offsets: NDArray[np.int64], size: int) -> NDArray[np.float32]: ...
def add_up(
    data: NDArray[np.uint8], offsets: NDArray[np.int64], size: int, counts: NDArray[np.int64]
) -> NDArray[np.float32]: ...

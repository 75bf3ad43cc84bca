import numpy as np
from numpy.typing import NDArray

def encode_rows(labels: bytes | bytearray | None, rows: NDArray[np.float32], style: str) -> memoryview: ...

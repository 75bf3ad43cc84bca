import numpy as np
from numpy.typing import NDArray

PADDING: bytes

def scan_binary(data: NDArray[np.uint8], at: int, size: int, most: int) -> tuple[NDArray[np.int64], int]: ...
def parse_text(
    text: bytes | bytearray, size: int, labelled: bool
) -> tuple[NDArray[np.int64], NDArray[np.float32], int, int]: ...
def scan_entries(
    data: NDArray[np.uint8], at: int, count: int, entry_size: int
) -> tuple[NDArray[np.int64], int]: ...

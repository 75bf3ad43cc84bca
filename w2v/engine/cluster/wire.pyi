import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Numbers

def pack(rows: Floats, places: NDArray[np.int32], packed: NDArray[np.uint16]) -> None: ...
def unpack(rows: Floats, places: NDArray[np.int32], packed: NDArray[np.uint16]) -> None: ...
def approach(rows: Floats, places: NDArray[np.int32], packed: NDArray[np.uint16], shares: Floats) -> None: ...
def subtract_from(
    rows: Floats, places: NDArray[np.int32], packed: NDArray[np.uint16], has_changed: NDArray[np.uint8]
) -> None: ...
def add_changes(
    changes: NDArray[np.uint16], places: NDArray[np.int32], packed: NDArray[np.uint16]
) -> None: ...
def merge(
    rows: Floats,
    corrections: Floats,
    alpha: float,
    changes: NDArray[np.uint16],
    ranks: int,
    places: NDArray[np.int32],
    order: Numbers,
) -> None: ...

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from w2v.words import Words

class Role(IntEnum):
    WORD = 0
    CONNECTOR = 1
    BARRIER = 2

TAIL: int

def list_pairs(
    ids: NDArray[np.int32], roles: NDArray[np.uint8], tails: Words
) -> tuple[NDArray[np.uint64], int]: ...
def join(
    ids: NDArray[np.int32], longest: NDArray[np.uint8], phrases: Words, joined: NDArray[np.int32]
) -> tuple[NDArray[np.int32], int]: ...
def spell(ids: NDArray[np.int32], words: Words, others: Words, in_line: bool, indent: bool) -> memoryview: ...

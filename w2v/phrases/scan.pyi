from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from w2v.words import Words

class Role(IntEnum):
    WORD = 0
    CONNECTOR = 1
    BARRIER = 2

class PhraseIndex:
    def __init__(
        self, ids: NDArray[np.int32], lengths: NDArray[np.int64], joined: NDArray[np.int32]
    ) -> None: ...
    def join(self, ids: NDArray[np.int32]) -> tuple[NDArray[np.int32], int]: ...

def list_pairs(
    ids: NDArray[np.int32], roles: NDArray[np.uint8], tails: Words
) -> tuple[NDArray[np.uint64], int]: ...
def expand_pairs(keys: NDArray[np.uint64], tails: Words) -> tuple[NDArray[np.int32], NDArray[np.int64]]: ...
def add_joined(ids: NDArray[np.int32], lengths: NDArray[np.int64], words: Words) -> NDArray[np.int32]: ...

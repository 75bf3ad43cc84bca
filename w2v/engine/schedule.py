"""The order of the chunks, and the learning rate of each."""

from dataclasses import dataclass

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.events import EpochEnded

LONGEST_CHUNK = 2000  # ids; shuffling longer pieces of text mixes the topics less well
SHORTEST_CHUNK = 50  # ids; each chunk costs about as much to start as that many cost to train
FEWEST_CHUNKS = 200  # where the text allows: the rate falls chunk by chunk, and threads take whole chunks
LAST_ALPHA = 1e-4  # as a share of the first, as in the C tool


@dataclass(frozen=True)
class Epoch:
    number: int  # from 1
    chunks: Numbers
    alphas: Floats
    seed: int


@dataclass(frozen=True)
class Position:
    """How far a run has come. With the seed, this decides every draw to come."""

    epoch: int = 1
    chunk: int = 0  # how many of this epoch's are done
    loss: float = 0  # their total
    predictions: int = 0
    history: tuple[EpochEnded, ...] = ()


class Schedule:
    """For `length` ids, or other items. The rate falls linearly from `alpha`, to `last_share` of it."""

    def __init__(
        self,
        length: int,
        epochs: int,
        alpha: float,
        seed: int,
        last_share: float = LAST_ALPHA,
        longest_chunk: int = LONGEST_CHUNK,
    ) -> None:
        self.epochs, self.alpha, self.seed, self.last_share = epochs, alpha, seed, last_share
        self.chunk_length = min(
            max(min(length // FEWEST_CHUNKS, longest_chunk), SHORTEST_CHUNK), LONGEST_CHUNK, length
        )
        self.chunk_count = -(-length // self.chunk_length)
        self.total_chunks = self.chunk_count * epochs

    def epoch(self, number: int) -> Epoch:
        random = np.random.default_rng([self.seed, number])
        done = (number - 1 + np.arange(self.chunk_count) / self.chunk_count) / self.epochs
        alphas = self.alpha * np.maximum(1 - done, self.last_share)
        seed = int(random.integers(1 << 63))
        return Epoch(number, random.permutation(self.chunk_count), alphas.astype(np.float32), seed)

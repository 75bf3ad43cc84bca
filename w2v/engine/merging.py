"""How workers share a matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Numbers

VISITS_PER_MERGE = 8
CURVATURE = 0.3
FEWEST_MERGES = 40
FEWEST_ROUNDS = 400
LONGEST_PERIOD = 128


@dataclass(frozen=True, eq=False)
class SharedMatrix:
    """A matrix that all workers train, with what a model expects of its rows. The busiest come first."""

    rows: Floats
    visits: NDArray[np.float64]  # how often one chunk brings each row into the cache
    updates_per_visit: float

    def periods(self, longest: int) -> Numbers:
        """For each of the first rows, the chunks for which it stays private: rising powers of two."""
        busy = np.sort(self.visits[self.visits * longest >= VISITS_PER_MERGE])[::-1]
        periods: Numbers = 2 ** np.ceil(np.log2(np.maximum(VISITS_PER_MERGE / busy, 1))).astype(np.int64)
        return periods

    def corrections(self, chunks: Numbers) -> Floats:
        """The share of each row's error that its number of chunks would correct, at a learning rate of 1."""
        return (CURVATURE * self.updates_per_visit * self.visits[: len(chunks)] * chunks).astype(np.float32)

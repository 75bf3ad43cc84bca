"""How workers share a matrix.

They write to it without locks. But a few rows are in nearly every step, and their cache lines would do
nothing but travel between cores. So each worker trains its own copy of those, and now and then merges:

    shared += give * (the copy's change since the last merge)
    copy += take * (shared - copy)

Busy rows are merged after every chunk. All N workers correct the same error in them, so adding up the
changes overshoots, and from about 8 workers ends in NaN. Hence `give`, which falls to 1/N. Resetting the
copies to that average would remove most of their gradient noise, which seems to regularise the rest of the
model: without subsampling, it costs up to 5 points of analogy accuracy. Hence a small `take`.

Damping would cost the quieter rows accuracy, so they are private only where the plain sum is stable: with
two workers.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

VISITS_PER_MERGE = 8  # a merge costs about as much as a visit to the shared row
CURVATURE = 0.3  # one update corrects about CURVATURE * alpha of a row's error
TAKE = 0.02
FEWEST_CHUNKS = 400  # per worker and run: with fewer merges than this, the copies never come together
LONGEST_PERIOD = 128  # chunks; it bounds the copies to a few thousand rows


@dataclass(frozen=True)
class MergePlan:
    """For each private row. These are the matrix's first rows."""

    periods: NDArray[np.int64]  # chunks between merges: rising powers of two
    give: NDArray[np.float32]
    take: NDArray[np.float32]


class Sharing:
    def __init__(self, threads: int, total_chunks: int, alpha: float) -> None:
        self.workers = max(min(threads, total_chunks // FEWEST_CHUNKS), 1)
        self.alpha = alpha
        if self.workers == 2:
            self.longest_period = min(LONGEST_PERIOD, total_chunks // FEWEST_CHUNKS)
        else:
            self.longest_period = int(self.workers > 1)

    def plan(self, visits: NDArray[np.float64], updates_per_visit: float) -> MergePlan:
        """`visits` is how often a chunk is expected to fetch each row."""
        visits = np.maximum.accumulate(visits[::-1])[::-1]  # falling, though </s> comes first
        visits = visits[visits * self.longest_period >= VISITS_PER_MERGE]
        periods = 2 ** np.ceil(np.log2(np.maximum(VISITS_PER_MERGE / visits, 1))).astype(np.int64)
        corrected = np.minimum(CURVATURE * self.alpha * visits * updates_per_visit, 1)
        give = np.where(periods == 1, 1 / (1 + (self.workers - 1) * corrected), 1)
        take = np.where(periods == 1, TAKE, 1)
        return MergePlan(periods, give.astype(np.float32), take.astype(np.float32))

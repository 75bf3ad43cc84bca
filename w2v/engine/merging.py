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

In the deterministic mode workers are isolated: they copy every row that they use, and merge after each round.
Only the busy rows are damped, and the others are added up. That stays stable with many workers because all
of them together take only a few thousand tokens in a round. `heat` says how many times faster than under
the default settings a row moves, and rounds are shorter by that much.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

VISITS_PER_MERGE = 8  # a merge costs about as much as a visit to the shared row
CURVATURE = 0.3  # one update corrects about CURVATURE * alpha of a row's error
TAKE = 0.02
FEWEST_CHUNKS = 400  # per worker and run: with fewer merges than this, the copies never come together
LONGEST_PERIOD = 128  # chunks; it bounds the copies to a few thousand rows

ROUND_TOKENS = 16_000  # of all isolated workers together
SHORTEST_ROUND = 125  # tokens for one of them
STALE_VISITS = 32  # by the others in a round; a row with more is busy
PAIR_SHARE = 128  # chunks in a round for each of two workers, whose plain sum is stable


def longest_chunk(threads: int, heat: float) -> int:
    """For the deterministic mode."""
    return max(int(ROUND_TOKENS / heat) // threads, SHORTEST_ROUND)


@dataclass(frozen=True)
class MergePlan:
    """The private rows, and how to merge each."""

    rows: NDArray[np.int64]  # without isolation, these are the matrix's first rows
    periods: NDArray[np.int64]  # chunks between merges: rising powers of two
    give: NDArray[np.float32]
    take: NDArray[np.float32]
    isolated: bool


class Sharing:
    def __init__(
        self, threads: int, total_chunks: int, alpha: float, deterministic: bool, heat: float
    ) -> None:
        self.heat = heat
        merges = total_chunks // FEWEST_CHUNKS
        most = ROUND_TOKENS // SHORTEST_ROUND if deterministic else threads
        self.workers, self.alpha = max(min(threads, merges, most), 1), alpha
        self.isolated = deterministic and self.workers > 1
        is_pair = self.workers == 2
        self.longest_period = min(LONGEST_PERIOD, merges) if is_pair else int(self.workers > 1)
        self.share = max(int(min(PAIR_SHARE, merges) / heat**2), 1) if is_pair and self.isolated else 1

    def plan(self, visits: NDArray[np.float64], updates_per_visit: float) -> MergePlan:
        """`visits` is how often a chunk is expected to fetch each row."""
        if self.isolated:
            least = VISITS_PER_MERGE if self.workers == 2 else STALE_VISITS / self.heat / (self.workers - 1)
            rows = np.flatnonzero(visits >= least)
            periods = np.ones(len(rows), np.int64)
        else:
            first = visits[:2].max(initial=0)  # row 0 may be </s>, which has none
            falling = np.minimum.accumulate(np.append(first, visits[1:]))
            rows = np.flatnonzero(falling[: len(visits)] * self.longest_period >= VISITS_PER_MERGE)
            periods = 2 ** np.ceil(np.log2(np.maximum(VISITS_PER_MERGE / falling[rows], 1))).astype(np.int64)
        corrected = np.minimum(CURVATURE * self.alpha * visits[rows] * self.share * updates_per_visit, 1)
        give = np.where(periods == 1, 1 / (1 + (self.workers - 1) * corrected), 1)
        take = np.where(periods == 1, TAKE, 1)
        return MergePlan(rows, periods, give.astype(np.float32), take.astype(np.float32), self.isolated)

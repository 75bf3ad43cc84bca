"""How any number of workers share a matrix.

They write to it without locks. But a few hundred rows are in most steps, and their cache lines would do
nothing but travel between cores. So each worker trains a private copy of those, and merges it after a period
that is shorter the busier the row is.

Merging cannot just add up the changes. Each of n copies corrects the same share c of the row's error, so the
sum overshoots, and from about 8 workers ends in NaN. The one rule is to scale the sum by

    1 / (1 + (n - 2) c)

which adds up the changes of a quiet row and about averages those of a busy one. Two corrections of the whole
error are the edge of stability, hence n - 2; damping any more than that slows what the row still has to
learn. c is estimated from the row's expected updates in a period, and falls with the learning rate. The
kernel applies the rule in two forms:

- `exchange`, for a private row. The copy lasts, and moves only a little way (`take`) towards the shared row.
  Resetting it to the average would remove most of its gradient noise, which regularises the rest of the
  model; that costs skip-gram a point of analogy accuracy, and up to 5 without subsampling.
- `merge`, where all copies of a row began a round alike and are at hand together, as in the deterministic
  mode. There the changes d show how far they agree, and the scale is raised to sum |d|^2 / |sum d|^2 if that
  is more.

Machines `merge` by agreement alone. Their changes arrive a round late, and then an estimate of c that is only
a little too low makes the rows swing ever wider: 32 machines diverged. Agreement needs no estimate, because
the wider a row swings, the more its changes agree and the nearer they come to being averaged.
"""

from dataclasses import dataclass

import numpy as np

from w2v.arrays import Doubles, Floats, Numbers

VISITS_PER_MERGE = (
    8  # a merge costs about as much as a visit to the shared row, so 7/8 of the traffic is saved
)
LONGEST_PERIOD = (
    64  # chunks. It bounds the private rows to about 1,500; twice as many gain 3% on distant cores
)
CURVATURE = (
    0.3  # one update corrects about CURVATURE * alpha of a row's error; with 0.12, 8 workers overshoot
)
TAKE = 0.01  # for each chunk of the period. From 0.007 to 0.02 scored alike, and 0.1 lost on word similarity
# Of each private row in a run. With fewer, the copies never come together: at 40, 64 workers lost 3 points.
FEWEST_MERGES = 400
# Of the other workers in a deterministic round. At 60,000, 32 workers lose 2 points in skip-gram.
STALE_IDS = 24_000
# Agreement also damps what a row has still to learn, so between machines the scale is raised by this much.
# Late changes are stable below 2. About 1.5 gained skip-gram 1.5 points on 8 machines, and none on 32.
GAIN = 1.3


@dataclass(frozen=True, eq=False)
class SharedMatrix:
    """A matrix that all workers train, with what a model expects of its rows. The busiest come first."""

    rows: Floats
    visits: Doubles  # how often one chunk brings each row into the cache
    updates_per_visit: float  # the pairs that it then takes part in, times the size of their weights

    def periods(self, longest: int) -> Numbers:
        """For each of the first rows, the chunks for which it stays private: rising powers of two.

        A busy row that is out of order is merged at the wrong times, which costs only speed.
        """
        busy = np.sort(self.visits[self.visits * longest >= VISITS_PER_MERGE])[::-1]
        periods: Numbers = 2 ** np.ceil(np.log2(np.maximum(VISITS_PER_MERGE / busy, 1))).astype(np.int64)
        return periods

    def copies(self, workers: int, private: int) -> int:
        """The n of the rule for private rows. Where every row that is used is private, no shared one steadies
        the rest, and at the edge of stability they drift apart. One more copy makes the rule an average."""
        return workers + 1 if private >= np.count_nonzero(self.visits) else workers

    def corrections(self, chunks: Numbers) -> Floats:
        """The share of each row's error that its number of chunks would correct, at a learning rate of 1."""
        return (CURVATURE * self.updates_per_visit * self.visits[: len(chunks)] * chunks).astype(np.float32)


def takes(periods: Numbers) -> Floats:
    """How far a private row moves towards the shared one at a merge, for these chunks between merges."""
    return np.asarray(np.minimum(TAKE * periods, 1), np.float32)

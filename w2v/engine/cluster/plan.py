"""How long the rounds are, and how often the busiest rows are merged within them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from w2v.engine.merging import SharedMatrix
from w2v.engine.schedule import Schedule

# Traffic grows with the rounds, and accuracy only slowly. These were set by a few runs on 17M tokens.
ROUNDS_PER_RANK, ROUNDS_PER_ROOT = 6, 16  # a run of n ranks has at least min(6 n, 16 sqrt(n))
MOST_STEPS = 8  # in a round
# Of the rows that a round needs. At the most, merging them costs nearly as much as all the rest.
RESIDENT_PER_RANK, MOST_RESIDENT = 0.0625, 0.25
RAMP, SHORTEST_SHARE = 0.25, 0.4  # over this share of a run, rounds grow from that share of their length
MOST_CHUNKS = 1 << 14  # for each thread in a round: some seconds, for which a checkpoint may have to wait
BYTES_PER_VALUE = 10  # of a row in a cache: a float32, and three bfloat16 on their way in or out
SAMPLED_ROWS = 1 << 16  # enough to estimate how many distinct rows a round needs


@dataclass(frozen=True)
class Plan:
    ranks: int
    chunks: int  # of each rank in a round of full length
    steps: int  # in a round: a power of two
    resident: tuple[int, ...]  # for each matrix, in each shard

    @classmethod
    def of(
        cls, matrices: Sequence[SharedMatrix], schedule: Schedule, ranks: int, threads: int, rows: float
    ) -> Self:
        """A rank has room for so many `rows` besides its shards."""
        rounds = min(ROUNDS_PER_RANK * ranks, ROUNDS_PER_ROOT * ranks**0.5)
        chunks = max(min(int(schedule.total_chunks / ranks / rounds), MOST_CHUNKS * threads), 1)
        while chunks > 1 and sum(needed_rows(matrix, chunks) for matrix in matrices) > rows:
            chunks = chunks * 7 // 8
        steps = min(MOST_STEPS, 1 << max(chunks // threads, 1).bit_length() - 1)
        share = min(RESIDENT_PER_RANK * ranks, MOST_RESIDENT)
        resident = (
            min(int(share * needed_rows(matrix, chunks) / ranks) + 1, len(matrix.rows)) for matrix in matrices
        )
        return cls(ranks, chunks, steps, tuple(resident))

    def rounds(self, schedule: Schedule, epoch: int, start: int) -> Iterator[slice]:
        """The rest of an epoch. The first rounds of a run are short, because rows then move furthest."""
        while start < schedule.chunk_count:
            done = (epoch - 1 + start / schedule.chunk_count) / schedule.epochs
            length = self.ranks * max(round(self.chunks * min(max(done / RAMP, SHORTEST_SHARE), 1)), 1)
            left = schedule.chunk_count - start
            stop = start + -(-left // max(round(left / length), 1))  # no stub is left at the end
            yield slice(start, stop)
            start = stop

    def due(self, resident: int, step: int) -> int:
        """How many of a shard's resident rows are merged after a step, counted from 1.

        By Zipf's law a row that is twice as far down is visited half as often, so it waits twice as long.
        """
        return -(-resident * (step & -step) // self.steps)


def needed_rows(matrix: SharedMatrix, chunks: int) -> float:
    """The expected number of distinct rows that so many chunks visit."""
    stride = len(matrix.visits) // SAMPLED_ROWS + 1
    return stride * float(-np.expm1(-chunks * matrix.visits[stride // 2 :: stride]).sum())

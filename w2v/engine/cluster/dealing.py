"""Deals the parsed text out evenly, whichever ranks read it.

The ranks' parts, end to end, are the ids that one machine would have. Runs of chunks go to the ranks in turn,
so every rank gets the same amount of every topic. The schedule is then one machine's too, and a checkpoint
does not depend on the number of ranks.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from w2v.arrays import Numbers
from w2v.corpus.ids import BLOCK_IDS, IdFile
from w2v.engine.cluster.ranks import Ranks
from w2v.engine.schedule import Schedule

LONGEST_RUN = 32  # chunks: enough that margins and partly filled disk blocks add only a few percent
FEWEST_RUNS = 100  # for each rank where the text allows, so that none has over 1% more than another
PIECE_IDS = 1 << 21  # that a rank sends at once
CRC_POLYNOMIAL = 0xEDB88320


@dataclass(frozen=True)
class SpreadIds(IdFile):
    """The whole text. After `deal`, `file` holds this rank's chunks at their places, and holes between.

    It knows what otherwise takes a pass over all the ids, if the run needs that.
    """

    crc32: int
    line_counts: dict[int, int]  # by length

    def checksum(self) -> int:
        return self.crc32

    def line_lengths(self) -> Iterator[Numbers]:
        for length, count in self.line_counts.items():
            for start in range(0, count, BLOCK_IDS):
                yield np.full(min(count - start, BLOCK_IDS), length)


def holders(chunks: Numbers, schedule: Schedule, ranks: int) -> Numbers:
    """The rank that trains each chunk."""
    return chunks // _run_length(schedule, ranks) % ranks


def deal(ranks: Ranks, part: IdFile, whole: SpreadIds, schedule: Schedule, margin: int) -> None:
    """Each chunk comes with the `margin` of ids on each side that its windows may reach."""
    lengths = ranks.gather_everywhere(part.length)
    offset, run_ids = sum(lengths[: ranks.rank]), _run_length(schedule, ranks.count) * schedule.chunk_length
    whole.file.truncate(4 * whole.length)
    for at in reversed(range(0, max(lengths), PIECE_IDS)):  # so that `part` shrinks as `whole` grows
        ids = part.read(min(at, part.length), min(at + PIECE_IDS, part.length))
        part.file.truncate(4 * min(at, part.length))
        first, end = offset + at, offset + at + len(ids)
        runs = np.arange(max(first - margin, 0) // run_ids, (end + margin) // run_ids + 1)
        runs = runs[np.argsort(runs % ranks.count, kind="stable")]
        spans = np.column_stack([runs * run_ids - margin, (runs + 1) * run_ids + margin]).clip(first, end)
        span_counts = np.bincount(runs % ranks.count, minlength=ranks.count)
        id_counts = np.bincount(runs % ranks.count, spans[:, 1] - spans[:, 0], ranks.count).astype(np.int64)
        ids = np.concatenate([ids[start:stop] for start, stop in spans - first])

        spans = ranks.exchange(spans, span_counts)
        ids = ranks.exchange(ids, id_counts)
        for start, stop in spans.tolist():
            whole.write(start, ids[: stop - start])
            ids = ids[stop - start :]


def joined_checksum(parts: Iterable[tuple[int, int]]) -> int:
    """The CRC-32 of parts end to end, from each one's CRC-32 and number of ids."""
    crc32 = 0
    for of_part, length in parts:
        crc32 = _shifted(crc32, 32 * length) ^ of_part
    return crc32


def _run_length(schedule: Schedule, ranks: int) -> int:
    return min(max(schedule.chunk_count // (FEWEST_RUNS * ranks), 1), LONGEST_RUN)


def _shifted(crc32: int, bits: int) -> int:
    """crc32 * x^bits, by repeated squaring. In a CRC the highest bit stands for x^0."""
    power = 1 << 30
    while bits:
        if bits & 1:
            crc32 = _product(crc32, power)
        power, bits = _product(power, power), bits >> 1
    return crc32


def _product(first: int, second: int) -> int:
    """Of two polynomials, modulo the CRC's, by Horner's rule."""
    product = 0
    for bit in range(32):
        product = (product >> 1) ^ (CRC_POLYNOMIAL if product & 1 else 0)
        if first >> bit & 1:
            product ^= second
    return product

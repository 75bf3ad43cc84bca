"""What can be checked without MPI."""

import zlib

import numpy as np
import pytest

from w2v.engine.cluster import packing, wire
from w2v.engine.cluster.dealing import holders, joined_checksum
from w2v.engine.cluster.plan import Plan
from w2v.engine.matrices import zero_rows
from w2v.engine.merging import GAIN, SharedMatrix
from w2v.engine.schedule import Schedule
from w2v.models.word2vec.cluster import raised_alpha
from w2v.models.word2vec.settings import Settings


def packed(values):
    """Exact for small whole numbers."""
    return (np.float32(values).view(np.uint32) >> 16).astype(np.uint16)


def test_a_row_travels_with_eight_bits_of_precision():
    rows, copies, places = zero_rows(50, 7), zero_rows(50, 7), np.arange(50, dtype=np.int32)[::-1].copy()
    rows[:, :7] = np.random.default_rng(0).normal(size=(50, 7)) * np.logspace(-20, 20, 50)[:, None]
    wire.pack(rows, places, sent := np.empty((50, 7), np.uint16))
    wire.unpack(copies, places, sent)
    np.testing.assert_allclose(copies, rows, rtol=2**-8)

    copies[3, 2] *= 1.0001  # far less than the rounding of the row
    expected = copies[3, 2] - copies[3, 2] / 1.0001
    wire.subtract_from(copies, places, sent, has_changed := np.empty(50, np.uint8))
    assert places[has_changed == 1].tolist() == [3]
    assert (sent[46, 2:3].astype(np.uint32) << 16).view(np.float32) == pytest.approx(expected, rel=0.01)


def test_an_owner_adds_changes_that_differ_and_averages_those_that_repeat():
    rows = zero_rows(4, 2)
    rows[:, :2] = 10
    changes = packed([[1, 0], [2, 2], [0, 0], [0, 3], [2, 2], [4, 5]])
    packing.merge(rows, np.int32([0, 1, 2, 0, 1, 2]), changes)
    np.testing.assert_allclose(rows[:, :2], [[11, 13], [10 + 2 * GAIN] * 2, [14, 15], [10, 10]])


def test_the_checksums_of_parts_give_that_of_the_whole():
    parts = [np.random.default_rng(size).bytes(4 * size) for size in (1000, 0, 1, 77)]
    joined = joined_checksum((zlib.crc32(part), len(part) // 4) for part in parts)
    assert joined == zlib.crc32(b"".join(parts))


@pytest.mark.parametrize("ranks", [1, 3, 32])
def test_the_rounds_cover_an_epoch_and_the_ranks_get_equal_work(ranks):
    schedule = Schedule(20_000_000, 5, 0.05, 1)
    matrix = SharedMatrix(zero_rows(100_000 // ranks, 1), 100 / np.arange(1, 100_001), 6)
    plan = Plan.of([matrix], schedule, ranks, 1, 1e9)
    rounds = list(plan.rounds(schedule, 1, 17))
    assert [chunk for each in rounds for chunk in range(each.start, each.stop)] == list(range(17, 10_000))
    work = np.bincount(holders(np.arange(10_000), schedule, ranks))
    assert len(work) == ranks and work.max() <= 1.011 * work.min()


def test_less_memory_gives_shorter_rounds():
    schedule = Schedule(10**10, 1, 0.05, 1)
    matrix = SharedMatrix(zero_rows(1, 1), np.full(1_000_000, 0.001), 6)  # 1,000 rows for each chunk
    assert 80 <= Plan.of([matrix], schedule, 2, 1, 100_000).chunks <= 106


@pytest.mark.parametrize(
    ("alpha", "count", "ranks", "raised"),
    [
        (0.05, 1000, 8, 0.075),
        (0.1, 1000, 8, 0.125),
        (0.2, 1000, 8, 0.2),
        (0.05, 5, 8, 0.05),
        (0.05, 1000, 1, 0.05),
    ],
)
def test_the_rate_is_raised_where_ranks_meet_in_rows(alpha, count, ranks, raised):
    assert raised_alpha(Settings(alpha=alpha), np.full(100, count), ranks) == pytest.approx(raised)

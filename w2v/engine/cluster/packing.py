"""Rows in the form in which they travel: memory for them, and the loops of wire.pyx on threads."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Mask
from w2v.engine.cluster import wire
from w2v.engine.merging import GAIN
from w2v.parallel import ordered_map

BLOCK_ROWS = 1 << 14  # a millisecond of work, which is worth a thread
SPARE_ROOM = 2  # so that memory seldom grows twice. What is never touched costs nothing

Places = NDArray[np.int32]
Packed = NDArray[np.uint16]


class Buffer:
    """Memory that serves every round. Fresh pages would cost as much as the transfer that fills them."""

    def __init__(self, size: int) -> None:
        self._rows = np.empty((0, size), np.uint16)

    def rows(self, count: int) -> Packed:
        """Asking for more rows than ever before loses the values."""
        if count > len(self._rows):
            self._rows = np.empty((SPARE_ROOM * count, self._rows.shape[1]), np.uint16)
        return self._rows[:count]


def pack(rows: Floats, places: Places, packed: Packed) -> None:
    _in_blocks(len(places), lambda block: wire.pack(rows, places[block], packed[block]))


def unpack(rows: Floats, places: Places, packed: Packed) -> None:
    _in_blocks(len(places), lambda block: wire.unpack(rows, places[block], packed[block]))


def subtract_from(rows: Floats, places: Places, packed: Packed) -> Mask:
    """Returns which of the rows have changed."""
    flags = np.empty(len(places), np.uint8)
    _in_blocks(
        len(places), lambda block: wire.subtract_from(rows, places[block], packed[block], flags[block])
    )
    return flags.view(np.bool_)


def add_changes(changes: Packed, places: Places, packed: Packed) -> None:
    _in_blocks(len(places), lambda block: wire.add_changes(changes, places[block], packed[block]))


def merge(rows: Floats, places: Places, changes: Packed) -> None:
    """A place occurs once for each rank that changed its row."""
    order = np.argsort(places, kind="stable")
    places = places[order]

    def merge_block(block: slice) -> None:
        start, stop = (  # all the changes of a row go to one thread
            np.searchsorted(places, places[end]) if end < len(places) else end
            for end in (block.start, block.stop)
        )
        wire.merge(rows, places[start:stop], changes, order[start:stop], GAIN)

    _in_blocks(len(places), merge_block)


def _in_blocks(count: int, work: Callable[[slice], None]) -> None:
    blocks = [slice(*ends) for ends in pairwise([*range(0, count, BLOCK_ROWS), count])]
    for _ in ordered_map(work, blocks, max(len(blocks), 1)):
        pass

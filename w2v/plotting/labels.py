"""Places labels beside their points so that none overlaps another, or a point."""

import numpy as np
from numpy.typing import NDArray

Lengths = NDArray[np.float64]

GAP = 5.0  # typographic points, as are all lengths here
MARKER_RADIUS = 3.5
MARGIN = 1.0  # around a label
MISLEADING_COST = 1000  # to stand at the wrong point is worse than to cross any arrows
ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])  # best first
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
ALIGNMENTS = np.clip(DIRECTIONS * 2, -1, 1)  # in half sizes: they turn a label's edge towards its point


def place_labels(points: Lengths, sizes: Lengths, lines: Lengths) -> Lengths:
    """The centre of each label. `lines` are sample points of arrows, which labels avoid if they can."""
    # The boxes taken so far, by centre and half size. At first they are the points' markers.
    centres, halves = points.copy(), np.full(points.shape, MARKER_RADIUS)
    for point, half in zip(points, sizes / 2 + MARGIN, strict=True):
        distance = GAP
        while True:
            options = point + DIRECTIONS * distance + ALIGNMENTS * half
            overlaps = (np.abs(options[:, None] - centres) < half + halves).all(axis=2)
            is_free = ~overlaps.any(axis=1)
            if is_free.any():
                break
            distance += GAP
        crossings = (np.abs(options[:, None] - lines) < half).all(axis=2).sum(axis=1)
        costs = crossings + MISLEADING_COST * is_misleading(options, half, point, points)
        centres = np.vstack([centres, options[np.argmin(np.where(is_free, costs, np.inf))]])
        halves = np.vstack([halves, half])
    return centres[len(points) :]


def is_misleading(centres: Lengths, half: Lengths, point: Lengths, points: Lengths) -> NDArray[np.bool_]:
    """For a label of this half size at each of `centres`: does another point lie nearer than its own?"""
    outside = np.maximum(np.abs(centres[:, None] - np.vstack([point, points])) - half, 0)
    distances = np.linalg.norm(outside, axis=2)
    return np.asarray(distances.min(axis=1) < distances[:, 0])

"""Places labels beside their points so that none overlaps another, or a point."""

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

GAP = 5.0  # typographic points, as are all lengths here
ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])  # best first
DIRECTIONS = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])


def place_labels(points: Values, sizes: Values, lines: Values) -> Values:
    """The centre of each label. `lines` are sample points of arrows, which labels avoid if they can."""
    centres, halves = points.copy(), np.full(points.shape, GAP * 0.7)  # the boxes taken so far
    for point, half in zip(points, sizes / 2 + 1, strict=True):
        distance = GAP
        while True:
            options = point + DIRECTIONS * distance + np.clip(DIRECTIONS * 2, -1, 1) * half
            free = ~(np.abs(options[:, None] - centres) < half + halves).all(axis=2).any(axis=1)
            if free.any():
                break
            distance += GAP
        crossed = (np.abs(options[:, None] - lines) < half).all(axis=2).sum(axis=1)
        centres = np.vstack([centres, options[np.argmin(np.where(free, crossed, np.inf))]])
        halves = np.vstack([halves, half])
    return centres[len(points) :]

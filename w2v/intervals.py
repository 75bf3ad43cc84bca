"""Error bars from a few repeated measurements."""

import math
from typing import NamedTuple

import numpy as np

from w2v.arrays import Doubles

CONFIDENCE = 0.95
STEPS = 20_000  # of the integral below, which is then right to five digits


class Interval(NamedTuple):
    low: float
    high: float


def student_t(degrees: int) -> float:
    """How many standard errors an interval reaches to each side."""
    # With t = sqrt(degrees) tan(angle), the angle's density is cos(angle)^(degrees - 1).
    angles = np.linspace(0, math.pi / 2, STEPS + 1)
    mass = np.append(0, np.cumsum(np.cos((angles[:-1] + angles[1:]) / 2) ** (degrees - 1)))
    return math.sqrt(degrees) * math.tan(np.interp(CONFIDENCE, mass / mass[-1], angles))


def margins(runs: Doubles) -> Doubles:
    """Half the interval around the mean of `runs`, along the first axis.

    Runs on bootstrap samples scatter about as far as the corpus's own value lies from the truth, however many
    they are. So only the error of their mean shrinks with their number: hence 1 + 1/n, and not 1/n.
    """
    count = len(runs)
    return np.asarray(student_t(count - 1) * runs.std(axis=0, ddof=1) * math.sqrt(1 + 1 / count))

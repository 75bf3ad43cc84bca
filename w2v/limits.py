"""The stated limits, and the checks of a value against them."""

import math
from collections.abc import Collection
from numbers import Integral, Real

from w2v.errors import SettingError, option

MAX_WORDS = 2**31 - 1
MAX_SIZE = 65_536
MAX_WINDOW = 10_000
MAX_NEGATIVE = 1_000
MAX_THREADS = 1024
MAX_NGRAM = 100  # characters
MAX_BUCKETS = 100_000_000
LEAST_MEMORY = 1 << 20  # for counting pairs


def check_range(name: str, value: float, low: float, high: float = math.inf) -> None:
    """Requires low <= value <= high, and a whole number if `low` is one. `name` is the Python argument."""
    kind, noun = (Integral, "whole number") if isinstance(low, int) else (Real, "number")
    if not (isinstance(value, kind) and low <= value <= high and value < math.inf):
        limits = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise SettingError(f"{option(name)} must be a {noun} {limits}, not {value!r}")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if not (isinstance(value, str) and value in choices):
        raise SettingError(f"{option(name)} must be one of {', '.join(choices)}, not {value!r}")

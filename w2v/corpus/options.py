"""The settings shared by everything that reads a corpus."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real

from w2v.errors import SettingError
from w2v.inputs import PathLike, check_codec
from w2v.parallel import usable_cores

MAX_THREADS = 1024


@dataclass(frozen=True, kw_only=True)
class CorpusOptions:
    encoding: str = "utf-8"
    errors: str = "strict"
    lowercase: bool = False
    strip_punctuation: bool = False
    min_count: int = 5
    threads: int = field(default_factory=usable_cores)
    temp_dir: PathLike | None = None

    def __post_init__(self) -> None:
        check_codec(self.encoding, self.errors)
        check_range("min-count", self.min_count, 0)
        check_range("threads", self.threads, 1, MAX_THREADS)


def check_range(name: str, value: float, low: float, high: float = math.inf) -> None:
    """Requires low <= value <= high, and a whole number if `low` is one."""
    whole = isinstance(low, int)
    if not (isinstance(value, Integral if whole else Real) and low <= value <= high and value < math.inf):
        limits = f"of at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise SettingError(f"{name} must be a {'whole ' * whole}number {limits}, not {value!r}")

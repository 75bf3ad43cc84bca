"""Several runs of training on one corpus, whose differences measure the noise."""

import os
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np

from w2v.arrays import Floats
from w2v.errors import InputError
from w2v.io.inputs import PathLike, display_name
from w2v.io.patterns import matching_files
from w2v.vectors.vectors import Vectors, load

COMPARED_ROWS = 100  # two runs that agree on so many rows, from all over the file, are one run


class Run(NamedTuple):
    name: str  # for messages
    vectors: Vectors


# Vectors, a file, a pattern such as "old-*.bin", or a list of those.
Runs: TypeAlias = Vectors | PathLike | Iterable[Vectors | PathLike | Run]


def open_runs(
    runs: Runs, *, label: str = "vectors", limit: int | None = None, format: str | None = None
) -> list[Run]:
    """`label` is the argument's name, by which messages tell of runs that have no file."""
    opened: list[Run] = []
    for source in [runs] if isinstance(runs, Vectors | str | os.PathLike) else runs:
        if isinstance(source, Vectors):
            opened.append(Run(f"{label}[{len(opened)}]", source))
        elif isinstance(source, Run):
            opened.append(source)
        else:
            paths = matching_files(source)
            opened += [Run(display_name(path), load(path, limit=limit, format=format)) for path in paths]
    if not opened:
        raise InputError(f"{label} is an empty list")
    check_distinct(opened)
    return opened


def check_distinct(runs: Sequence[Run]) -> None:
    """A copy would pass for a run without noise."""
    samples = [(name, _sample_rows(vectors)) for name, vectors in runs]
    for (first, first_rows), (second, second_rows) in combinations(samples, 2):
        if np.array_equal(first_rows, second_rows):
            raise InputError(
                f"{first} and {second} hold the same vectors, which would hide the noise; "
                "give each run once, and train each with a seed of its own"
            )


def _sample_rows(vectors: Vectors) -> Floats:
    return vectors.table[:: max(len(vectors) // COMPARED_ROWS, 1)].values()

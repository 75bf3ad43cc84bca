"""What a vector file holds."""

import re
from dataclasses import dataclass

import numpy as np

from w2v.io.inputs import PathLike
from w2v.parallel import thread_limit
from w2v.vectors.formats.reading import open_vectors


@dataclass(frozen=True)
class Description:
    format: str
    words: int
    size: int
    min_norm: float
    median_norm: float
    max_norm: float
    duplicate_rows: int
    zero_rows: int
    words_with_spaces: int
    words_not_utf8: int


def describe(
    path: PathLike, *, limit: int | None = None, format: str | None = None, threads: int | None = None
) -> Description:
    """Reads the whole file, so damage anywhere raises InputError."""
    with thread_limit(threads), open_vectors(path, limit=limit, format=format) as file:
        norms = np.concatenate([table.norms for table in file.tables()])
    words = file.words.joined().decode("utf-8", "surrogateescape")
    return Description(
        format=file.format,
        words=len(norms),
        size=file.size,
        min_norm=float(norms.min()),
        median_norm=float(np.median(norms)),
        max_norm=float(norms.max()),
        duplicate_rows=file.duplicates,
        zero_rows=int(np.sum(norms == 0)),
        words_with_spaces=len(re.findall(r"[ \t].*", words)),
        words_not_utf8=len(re.findall(r"[\udc80-\udcff].*", words)),
    )

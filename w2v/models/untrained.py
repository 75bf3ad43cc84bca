"""A word that is always alone on its line is never trained, so its first values are no vector."""

import warnings
from collections.abc import Collection

import numpy as np

from w2v.arrays import Mask, Numbers
from w2v.errors import W2VWarning
from w2v.words import Words


def rows_to_write(words: Words, is_untrained: Mask, spared: Collection[int] = ()) -> Numbers:
    """All but the untrained words, which a warning counts. The line end and the rows in `spared` stay."""
    is_dropped = is_untrained.copy()
    is_dropped[[0, *spared]] = False
    if is_dropped.any():
        example = words[int(is_dropped.argmax())]
        warnings.warn(
            f"{is_dropped.sum():,} of the {len(words) - 1:,} words never occur with a context, such as "
            f"{example!r}; nothing can be learned of them, so they are left out",
            W2VWarning,
            stacklevel=2,
        )
    return np.flatnonzero(~is_dropped)

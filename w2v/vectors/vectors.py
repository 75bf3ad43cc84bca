"""Words with their vectors."""

import numpy as np
from numpy.typing import NDArray

from w2v.inputs import PathLike
from w2v.vectors.writing import write_vectors
from w2v.words import Words


class Vectors:
    def __init__(self, words: Words, matrix: NDArray[np.float32]) -> None:
        self.words, self.matrix = words, matrix

    def save(self, path: PathLike, format: str | None = None) -> None:
        """Writes "binary" or "text". By default a .bin name means binary."""
        write_vectors(path, self.words, self.matrix, format)

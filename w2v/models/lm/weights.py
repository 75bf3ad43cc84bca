"""A network's matrices, their gradient, and the optimiser that joins the two."""

import math
from collections.abc import Iterator

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.engine.matrices import check_memory
from w2v.models.lm.dense import RowGradient, descend
from w2v.models.lm.settings import LmSettings

Weights = dict[str, Floats]

WORD_MATRICES = ("embeddings", "outputs", "nodes")  # a row for each word; a batch touches few of them

RECURRENT_GAIN = 0.9  # at first; a word ten steps back then still has a third of its effect

# A word's row is seldom updated, so it moves this many times faster than a layer. On the Penn Treebank's
# validation file, 10 gave a perplexity 6% below that of 4 after two epochs.
WORD_RATE = 8
WEIGHT_DECAY = 0.05  # an update takes this share of the rate off a row, as is usual with AdamW
LONGEST_GRADIENT = 5  # of the layers, for each prediction; in a sound run its length is about 0.6


def shapes(settings: LmSettings, words: int) -> dict[str, tuple[int, int]]:
    """A layer has a row for each of its inputs. Layers that would add nothing are left out."""
    size, units = settings.size, settings.units
    found = {"embeddings": (words, size), settings.output_matrix: (words, size), "bias": (1, units)}
    if settings.model == "feedforward":
        found["input_layer"] = size, settings.window * units
    else:
        found["recurrent_layer"] = units, units
        if units != size or settings.output_matrix == "embeddings":
            found["input_layer"] = size, units
    if units != size:
        found["output_layer"] = units, size
    return found


def first_weights(settings: LmSettings, words: int) -> Weights:
    """So small that tanh starts in its straight part. The recurrent layer is a rotation that fades."""
    wanted, random = shapes(settings, words), np.random.default_rng([settings.seed, 0])
    check_memory(sum(map(math.prod, wanted.values())) // settings.size, settings.size)
    weights = {name: np.zeros(shape, np.float32) for name, shape in wanted.items()}
    for name, matrix in weights.items():
        if name == "recurrent_layer":
            matrix[:] = RECURRENT_GAIN * np.linalg.qr(random.standard_normal(matrix.shape))[0]
        elif name == "embeddings" or name.endswith("_layer"):
            random.random(out=matrix, dtype=np.float32)
            matrix -= 0.5
            matrix *= 2 / math.sqrt(settings.size if name == "embeddings" else len(matrix))
    return weights


class Gradient:
    """Of a batch's total loss. Each worker fills its own, again and again."""

    def __init__(self, weights: Weights) -> None:
        self.layers: dict[str, Floats] = {}
        self.words = {name: RowGradient(*weights[name].shape) for name in WORD_MATRICES if name in weights}

    def parts(self) -> Iterator[tuple[str, Numbers, Floats]]:
        """Each matrix's name, the numbers of its rows that have a gradient, and that gradient."""
        for name, values in self.layers.items():
            yield name, np.arange(len(values)), values
        for name, rows in self.words.items():
            yield name, rows.numbers, rows.values

    def clear(self) -> None:
        for rows in self.words.values():
            rows.clear()


class Optimiser:
    """RMSprop with clipping and weight decay. Workers share one, and update the weights without locks."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.squares = {name: np.zeros((len(matrix), 2), np.float32) for name, matrix in weights.items()}

    def step(self, gradient: Gradient, predictions: int, alpha: float) -> None:
        length = math.sqrt(sum(float(np.vdot(values, values)) for values in gradient.layers.values()))
        scale = 1 / max(predictions, length / LONGEST_GRADIENT)
        for name, numbers, values in gradient.parts():
            rate = alpha * WORD_RATE if name in WORD_MATRICES else alpha
            descend(self.weights[name], self.squares[name], numbers, values, scale, rate, rate * WEIGHT_DECAY)

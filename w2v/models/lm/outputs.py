"""The output layer under each loss: how a hidden state is trained to predict a word, and the probabilities
that it then gives. It knows no network.

The logistic and hinge losses themselves are the kernel's, as in `w2v train`. Here a batch's rows are chosen
together, so that their scores are matrix products.
"""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.random import Generator

from w2v.arrays import Doubles, Floats, Numbers, slices
from w2v.models.lm.dense import RowGradient, add_rows, hinge_loss, logistic_loss, pair_scores
from w2v.models.loss_tables import huffman_paths
from w2v.models.nce import nce_offsets
from w2v.ragged import places_in

NOISE_POWER = 0.75  # of the counts, as in word2vec
GROUPS = 8  # of a batch, each with its own noise words: with 128 predictions each, products run at full speed
TILE_WORDS = 1024  # scored at once for a normaliser; against a batch, that is a few MB
BLOCK_SCORES = 1 << 22  # held at once by the full softmax


class Output(ABC):
    def __init__(self, rows: Floats, counts: Numbers, negatives: int) -> None:
        self.rows, self.counts, self.negatives = rows, counts, negatives

    @abstractmethod
    def train(
        self, hidden: Floats, targets: Numbers, gradient: RowGradient, random: Generator
    ) -> tuple[float, Floats]:
        """The total loss, and its gradient for `hidden`. That for the rows is added to `gradient`."""

    @abstractmethod
    def log_probabilities(self, hidden: Floats, targets: Numbers) -> Doubles:
        """Of each target after its hidden state, exactly normalised."""

    @abstractmethod
    def distribution(self, hidden: Floats) -> Doubles:
        """The log-probability of every word, after one hidden state."""

    @property
    @abstractmethod
    def chance_loss(self) -> float:
        """At least the mean loss of rows of zeros."""

    def _pairs_backward(
        self,
        hidden: Floats,
        places: Numbers,
        numbers: Numbers,
        slopes: Floats,
        errors: Floats,
        gradient: RowGradient,
    ) -> None:
        add_rows(errors, places, self.rows, numbers, slopes)
        gradient.add(numbers, hidden, places, slopes)


class Softmax(Output):
    """A word's probability is in proportion to prior * exp(hidden . row). The prior is its share of the text,
    which stands in for a learned bias."""

    def __init__(self, rows: Floats, counts: Numbers, negatives: int) -> None:
        super().__init__(rows, counts, negatives)
        self.log_prior = np.log(self._prior()).astype(np.float32)

    def _prior(self) -> Doubles:
        return np.asarray(self.counts / self.counts.sum())

    @property
    def chance_loss(self) -> float:
        return math.log(len(self.rows))

    def train(
        self, hidden: Floats, targets: Numbers, gradient: RowGradient, random: Generator
    ) -> tuple[float, Floats]:
        loss, errors = 0.0, np.empty_like(hidden)
        for block in slices(len(hidden), BLOCK_SCORES // len(self.rows) + 1):
            scores, at_targets = self._scores(hidden[block]), (np.arange(len(hidden[block])), targets[block])
            chosen = scores[at_targets]
            peaks, totals = _exponentiate(scores)
            loss += float(np.sum(peaks + np.log(totals) - chosen))
            scores /= totals[:, None]
            scores[at_targets] -= 1
            np.matmul(scores, self.rows, out=errors[block])
            gradient.add(np.arange(len(self.rows)), scores.T @ hidden[block])
        return loss, errors

    def log_probabilities(self, hidden: Floats, targets: Numbers) -> Doubles:
        scores = pair_scores(hidden, np.arange(len(hidden)), self.rows, targets) + self.log_prior[targets]
        return np.minimum(scores - self._log_normalisers(hidden), 0)  # rounding could leave it just above

    def distribution(self, hidden: Floats) -> Doubles:
        return np.asarray(self._scores(hidden[None])[0] - self._log_normalisers(hidden[None]))

    def _scores(self, hidden: Floats, words: slice = slice(None)) -> Floats:
        scores = hidden @ self.rows[words].T
        scores += self.log_prior[words]
        return scores

    def _log_normalisers(self, hidden: Floats) -> Doubles:
        result = np.full(len(hidden), -np.inf)
        for tile in slices(len(self.rows), TILE_WORDS):
            peaks, totals = _exponentiate(self._scores(hidden, tile))
            np.logaddexp(result, peaks + np.log(totals, dtype=np.float64), out=result)
        return result


def _exponentiate(scores: Floats) -> tuple[Floats, Floats]:
    """Replaces each row by exp(row - its peak), which cannot overflow. Returns the peaks and the sums."""
    peaks = scores.max(axis=1)
    scores -= peaks[:, None]
    np.exp(scores, out=scores)
    return peaks, scores @ np.ones(scores.shape[1], np.float32)


class Sampled(Softmax):
    """Trains on the target and a few noise words, and so avoids the normaliser."""

    def __init__(self, rows: Floats, counts: Numbers, negatives: int) -> None:
        weights = counts**NOISE_POWER
        self.noise: Doubles = weights / weights.sum()
        self.noise_ends = np.cumsum(self.noise)[:-1]
        super().__init__(rows, counts, negatives)

    @abstractmethod
    def _loss(self, scores: Floats, targets: Numbers, noise: Numbers) -> float:
        """Replaces scores[group, prediction], the target's and then the noise's, by their gradient."""

    @property
    def chance_loss(self) -> float:
        return 1 + self.negatives

    def train(
        self, hidden: Floats, targets: Numbers, gradient: RowGradient, random: Generator
    ) -> tuple[float, Floats]:
        count, size = hidden.shape
        groups, places = hidden.reshape(math.gcd(count, GROUPS), -1, size), np.arange(count)
        # One draw from each equal slice of the distribution varies less than free draws do.
        draws = (np.arange(self.negatives) + random.random((len(groups), self.negatives))) / self.negatives
        noise = np.searchsorted(self.noise_ends, draws)
        noise_rows = self.rows[noise]

        scores = np.empty((*groups.shape[:2], 1 + self.negatives), np.float32)
        target_scores, noise_scores = scores.reshape(count, -1)[:, 0], scores[:, :, 1:]
        target_scores[:] = pair_scores(hidden, places, self.rows, targets)
        np.matmul(groups, noise_rows.swapaxes(1, 2), out=noise_scores)
        loss = self._loss(scores, targets.reshape(len(groups), -1), noise)

        errors = (noise_scores @ noise_rows).reshape(count, size)
        gradient.add(noise.ravel(), (noise_scores.swapaxes(1, 2) @ groups).reshape(-1, size))
        self._pairs_backward(hidden, places, targets, target_scores.copy(), errors, gradient)
        return loss, errors


class NoiseContrastive(Sampled):
    """Mnih and Teh (2012): tell the target from the noise, by scores offset to be log-odds."""

    def __init__(self, rows: Floats, counts: Numbers, negatives: int) -> None:
        super().__init__(rows, counts, negatives)
        self.offsets = nce_offsets(self._prior(), self.noise, negatives)
        self.labels = np.append(1, np.full(negatives, -1)).astype(np.float32)

    def _loss(self, scores: Floats, targets: Numbers, noise: Numbers) -> float:
        scores[:, :, 0] += self.offsets[targets]
        scores[:, :, 1:] += self.offsets[noise][:, None]
        return logistic_loss(scores.reshape(targets.size, -1), self.labels)


class NegativeSampling(NoiseContrastive):
    """Mikolov et al. (2013): the case in which the noise is the prior. All offsets are then the same
    -log(negatives), which word2vec leaves its vectors to learn."""

    def _prior(self) -> Doubles:
        return self.noise


class Hinge(Sampled):
    """Collobert and Weston (2008): the target should outscore each noise word by 1. Such scores are no
    log-probabilities, so such a model is never asked for any."""

    def _loss(self, scores: Floats, targets: Numbers, noise: Numbers) -> float:
        return hinge_loss(scores.reshape(targets.size, -1))


class Hierarchical(Output):
    """Morin and Bengio (2005), on a Huffman tree: a word's probability is that of the turns on its path."""

    def __init__(self, rows: Floats, counts: Numbers, negatives: int) -> None:
        super().__init__(rows, counts, negatives)
        order = np.argsort(-counts, kind="stable")
        # That tree leaves out its word 0, whereas here the line end is predicted too.
        starts, steps = huffman_paths(np.append(0, counts[order]))
        ranks = 1 + np.argsort(order)
        self.starts, self.lengths = starts[ranks], np.diff(starts)[ranks]
        self.nodes, self.labels = (steps >> 1).astype(np.int64), (1 - 2 * (steps & 1)).astype(np.float32)

    @property
    def chance_loss(self) -> float:
        return math.log(2 * len(self.rows))

    def train(
        self, hidden: Floats, targets: Numbers, gradient: RowGradient, random: Generator
    ) -> tuple[float, Floats]:
        places, nodes, labels = self._paths(targets)
        scores, errors = pair_scores(hidden, places, self.rows, nodes), np.zeros_like(hidden)
        loss = logistic_loss(scores[None], labels)
        self._pairs_backward(hidden, places, nodes, scores, errors, gradient)
        return loss, errors

    def log_probabilities(self, hidden: Floats, targets: Numbers) -> Doubles:
        places, nodes, labels = self._paths(targets)
        return _path_sums(places, labels * pair_scores(hidden, places, self.rows, nodes))

    def distribution(self, hidden: Floats) -> Doubles:
        places, nodes, labels = self._paths(np.arange(len(self.rows)))
        return _path_sums(places, labels * (self.rows @ hidden)[nodes])

    def _paths(self, words: Numbers) -> tuple[Numbers, Numbers, Floats]:
        """For each turn of the words' paths: which of the words it belongs to, its node, and its label."""
        lengths = self.lengths[words]
        places = np.arange(len(words)).repeat(lengths)
        steps = places_in(self.starts[words], lengths)
        return places, self.nodes[steps], self.labels[steps]


def _path_sums(places: Numbers, margins: Floats) -> Doubles:
    """Of log(sigmoid(margin))."""
    return -np.bincount(places, np.logaddexp(0, -margins)).astype(np.float64)


OUTPUTS: dict[str, type[Output]] = {
    "softmax": Softmax,
    "hierarchical": Hierarchical,
    "nce": NoiseContrastive,
    "negative": NegativeSampling,
    "hinge": Hinge,
}

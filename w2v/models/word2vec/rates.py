"""Where a row must move more slowly than the learning rate says."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Floats
from w2v.engine.merging import CURVATURE
from w2v.models.word2vec.ngram_rows import NgramRows
from w2v.models.word2vec.sampling import Sampling
from w2v.models.word2vec.settings import Settings

# Both were found on the corpora of the tests: three times as many repeats blow training up.
SAFE_REPEATS = 4  # of one pair of rows in a typical example
SAFE_INPUT_REPEATS = 2  # of one input in each example of a step, at the usual learning rate
SHORTEST_SPAN = 64  # words; in prose of this length, only a list or a run repeats a word enough to be damped
# Both were chosen by training Wikipedia's vectors on a tenth of their text, in which one word had a new
# sense.
GIVEN_ALPHA = (
    0.005  # for words that came with a vector; at twice this, CBOW loses 3 points of analogy accuracy
)
HELD_SHARE = 0.4  # of the run, before they move at all


def safe_alpha(settings: Settings, sampling: Sampling) -> float:
    """The first learning rate, lowered where words are so few that each window holds the same pairs often."""
    shares = sampling.survivors / sampling.survivors.sum()
    inputs = 1 + sampling.contexts * np.sum(shares**2)
    outputs = 1 + settings.negative * np.sum(sampling.noise**2)
    # The hinge's steps do not shrink near its optimum. With four words, it needed a third of the repeats.
    safe_repeats = SAFE_REPEATS / 3 if settings.loss == "hinge" else SAFE_REPEATS
    return settings.first_alpha * min(1, safe_repeats / float(inputs * outputs))


class InputRates(NamedTuple):
    """The share of its change that an input row receives.

    The changes of one step are all worked out from the rows as they were, and then added up. A row that
    recurs within it moves as if the learning rate were that many times higher, and a run of one token would
    blow it up. So the text is cut into spans. A word's share of its span tells how often it recurs in a step
    of so many `examples`, and beyond `safe_repeats` its changes are damped in proportion. So is the learning
    rate of the examples in which it is the target. Every repeat also pushes the other outputs the same way,
    so a word that recurs far more often than that damps all the examples of its span.

    A word that came with a vector waits until the learning rate has fallen to `thaw_alpha`, because the
    output rows know nothing at first. Then it moves at `given_rate`.
    """

    span: int
    examples: int
    safe_repeats: float
    is_given: NDArray[np.uint8] | None
    given_rate: float
    thaw_alpha: float

    @classmethod
    def of(
        cls, settings: Settings, sampling: Sampling, examples: int, is_given: NDArray[np.bool_] | None
    ) -> Self:
        alpha = safe_alpha(settings, sampling)
        return cls(
            max(2 * sampling.radius + 1, SHORTEST_SPAN),
            examples,
            max(SAFE_INPUT_REPEATS * examples * settings.usual_alpha / alpha, 1),
            None if is_given is None else is_given.view(np.uint8),
            0 if settings.freeze else GIVEN_ALPHA / settings.usual_alpha,
            alpha * (1 - HELD_SHARE),
        )


class SubwordShares(NamedTuple):
    """How much of the change of a word's mean goes to its own row, and to each n-gram's."""

    own: Floats
    ngrams: Floats

    @classmethod
    def of(cls, layout: NgramRows, word_share: float, progress: Doubles) -> Self:
        """`progress` is each word's updates in a chunk, times the learning rate."""
        # The words of a chunk that share an n-gram each correct some of the same error in it, unaware of each
        # other. Damped so, they can together correct it at most twice over, which is the edge of stability.
        corrected = layout.totals(-np.expm1(-CURVATURE * progress))
        own = 1 + word_share * layout.per_word()
        return cls(own.astype(np.float32), ((1 - word_share) / (1 + corrected / 2)).astype(np.float32))

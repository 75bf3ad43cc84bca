"""A language model in use: the probabilities of lines and of next words, and its file."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Doubles, Floats, Numbers
from w2v.corpus.model_file import ModelFile, save_model_file
from w2v.corpus.preprocess import preprocessor
from w2v.corpus.tokenise import tokenise
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError, option
from w2v.io.inputs import PathLike
from w2v.limits import check_range
from w2v.models.lm.networks import NETWORKS, STREAMS
from w2v.models.lm.outputs import OUTPUTS
from w2v.models.lm.settings import LmSettings
from w2v.models.lm.weights import Weights, shapes
from w2v.parallel import one_blas_thread, ordered_map, thread_limit
from w2v.transform.lines import Line, as_string, batched, encoded
from w2v.words import END_OF_LINE, Words

UNKNOWN = "<unk>"
FIRST_PART = "w2v_language_model"  # of its file

BATCH_LINES = 1 << 14  # tokenised at once
SHARE_WORDS = 1 << 12  # for a thread at a time: a tenth of a second, with 10,000 words of 200 units
BATCH_WORDS = 1 << 9


class NextWord(NamedTuple):
    word: str
    probability: float


@dataclass(frozen=True)
class Totals:
    """Of the lines that hold a word. Training skips blank lines, so they count for no perplexity."""

    lines: int = 0
    tokens: int = 0  # with the line ends
    unknown: int = 0
    log_probability: float = 0

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.lines + other.lines,
            self.tokens + other.tokens,
            self.unknown + other.unknown,
            self.log_probability + other.log_probability,
        )

    @property
    def perplexity(self) -> float:
        """NaN without any words, as is `unknown_rate`."""
        with np.errstate(over="ignore"):
            return float(np.exp(-self.log_probability / self.tokens)) if self.tokens else math.nan

    @property
    def unknown_rate(self) -> float:
        """The share of the words that were scored as <unk>."""
        return self.unknown / (self.tokens - self.lines) if self.tokens else math.nan


class Scores(NamedTuple):
    """A value for each line."""

    log_probabilities: Doubles  # natural
    tokens: Numbers  # with the line's end
    unknown: Numbers

    @property
    def totals(self) -> Totals:
        has_words = self.tokens > 1
        return Totals(
            int(has_words.sum()),
            int(self.tokens[has_words].sum()),
            int(self.unknown.sum()),
            float(self.log_probabilities[has_words].sum()),
        )

    @property
    def perplexity(self) -> float:
        return self.totals.perplexity


class LanguageModel:
    """What `w2v.load_language_model` gives. Text is split into words as the training text was."""

    def __init__(self, settings: LmSettings, vocabulary: Vocabulary, weights: Weights) -> None:
        self.settings, self.vocabulary, self.weights = settings, vocabulary, weights
        self.network = NETWORKS[settings.model](settings, weights)
        rows = weights[settings.output_matrix]
        self.output = OUTPUTS[settings.loss](rows, vocabulary.counts, settings.negative)
        self._unknown, self._preprocess = vocabulary.words.find(UNKNOWN), preprocessor(settings)

    def score(self, lines: str | Iterable[Line], *, threads: int | None = None) -> Scores:
        """The probability of each line or list of tokens, with its end. No line affects another."""
        shares = (share for batch in batched(lines, BATCH_LINES) for share in _shares(self._ids(batch)))
        nothing = Scores(np.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.int64))
        with thread_limit(threads), one_blas_thread():
            parts = [nothing, *ordered_map(self._score, shares)]
        return Scores(*map(np.concatenate, zip(*parts, strict=True)))

    def next_words(self, start: Line = "", top: int = 10) -> list[NextWord]:
        """The likeliest words after the start of a line. </s> stands for its end."""
        check_range("top", top, 1)
        ids = self._ids([as_string(start)])
        *_, (_, hidden) = self._hidden_states(ids)
        log_probabilities = self.output.distribution(hidden[-1])
        best = np.argsort(-log_probabilities, kind="stable")[:top].tolist()
        return [NextWord(self.vocabulary.words[word], math.exp(log_probabilities[word])) for word in best]

    def save(self, path: PathLike) -> None:
        arrays: dict[str, NDArray[Any]] = {"lines": self.vocabulary.counts[:1], **self.weights}
        save_model_file(path, FIRST_PART, "lm", self.settings, self.vocabulary, arrays)

    def __repr__(self) -> str:
        return f"<LanguageModel: {self.settings.model}, with {len(self.vocabulary) - 1:,} words>"

    def _ids(self, lines: list[str]) -> Numbers:
        """Each line's words and its end. A literal </s> is left out, as many files have one on each line."""
        words, _, tokens = tokenise(self._preprocess(encoded(lines)), "\n")
        numbers = self.vocabulary.words.find_all(words).astype(np.int64)
        numbers[numbers < 0] = self._unknown
        numbers[0] = 0
        ids: Numbers = numbers[tokens[tokens != words.find(END_OF_LINE)]]
        return ids

    def _score(self, ids: Numbers) -> Scores:
        values = np.empty(len(ids))
        for places, hidden in self._hidden_states(ids):
            values[places] = self.output.log_probabilities(hidden, ids[places])
        starts = _line_starts(ids)
        unknown = np.add.reduceat(ids == self._unknown, starts[:-1], dtype=np.int64)
        return Scores(np.add.reduceat(values, starts[:-1]), np.diff(starts), unknown)

    def _hidden_states(self, ids: Numbers) -> Iterator[tuple[Numbers, Floats]]:
        """Batches of places in `ids`, with the states that predict them. Whole lines are dealt to streams of
        about equal length."""
        starts = _line_starts(ids)
        streams = min(len(ids) // int(np.diff(starts).max()), STREAMS)
        cuts = starts[np.searchsorted(starts, np.arange(streams + 1) * len(ids) // streams)]
        previous, state = np.roll(ids, 1), self.network.first_state(streams)
        longest, steps = int(np.diff(cuts).max()), BATCH_WORDS // streams
        for first in range(0, longest, steps):
            places = cuts[:-1] + np.arange(first, min(first + steps, longest))[:, None]
            hidden, state, _ = self.network.forward(previous.take(places, mode="clip"), state)
            is_inside = places < cuts[1:]
            yield places[is_inside], hidden[is_inside.ravel()]


def _line_starts(ids: Numbers) -> Numbers:
    """And lastly the end of the last line."""
    return np.append(0, np.flatnonzero(ids == 0) + 1)


def _shares(ids: Numbers) -> Iterator[Numbers]:
    starts = _line_starts(ids)
    cuts = starts[np.searchsorted(starts, np.append(np.arange(0, len(ids), SHARE_WORDS), len(ids)))]
    return (ids[start:stop] for start, stop in pairwise(np.unique(cuts).tolist()))


def load_language_model(path: PathLike) -> LanguageModel:
    """Opens what `w2v.lm` wrote to `save_model`."""
    file = ModelFile(path, FIRST_PART, "a language model")
    settings, words = file.settings(LmSettings), Words([END_OF_LINE, *file.vocabulary.words[1:]])
    if settings.loss == "hinge":
        raise InputError(
            f"{file.name} was trained with {option('loss', 'hinge')}, which ranks words but gives them no "
            f"probabilities; train with {option('loss', 'nce')}"
        )
    counts = np.append(file.array("lines", (1,), np.int64), file.vocabulary.counts[1:])
    if len(words) != len(counts) or UNKNOWN not in words or counts[0] < 1:
        raise file.damaged(f"it needs one {END_OF_LINE} and one {UNKNOWN}, each with a count")
    weights = {name: file.array(name, shape) for name, shape in shapes(settings, len(words)).items()}
    return LanguageModel(settings, Vocabulary(words, counts), weights)

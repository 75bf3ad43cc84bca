"""What long jobs tell their `progress` callback, which is always called on the caller's thread."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Reading:
    """The text is being read."""

    tokens: int


@dataclass(frozen=True)
class Counted:
    """The text has been read. Line ends count as neither tokens nor words."""

    tokens: int
    kept_tokens: int  # those of vocabulary words
    words: int
    total_count: int  # of the vocabulary, </s> included


@dataclass(frozen=True)
class Chosen:
    """A preset has been fitted to the length of the text."""

    preset: str
    settings: dict[str, float]  # as options of `train`; without those that the caller gave


@dataclass(frozen=True)
class Lengthened:
    """The corpus is too small to learn in the usual number of epochs, and gets this many."""

    epochs: int


@dataclass(frozen=True)
class Grown:
    """A continued model has gained this many words."""

    new_words: int


@dataclass(frozen=True)
class Training:
    """Training is under way."""

    epoch: int  # from 1
    fraction: float  # of all epochs together
    alpha: float
    loss: float  # this epoch's mean so far, per predicted word
    words_per_second: float
    bytes_exchanged: int | None = field(default=None, kw_only=True)  # by all MPI ranks, since they started


@dataclass(frozen=True)
class EpochEnded(Training):
    """The last report of an epoch."""

    accuracy: float | None = None  # in percent, if there are questions to evaluate
    perplexity: float | None = None  # of a language model, if there is text to validate on


@dataclass(frozen=True)
class PhrasesFound:
    """A pass of the phrase finder has ended."""

    number: int  # from 1
    tokens: int
    words: int
    pairs: int  # distinct ones
    phrases: int


@dataclass(frozen=True)
class Working:
    """Some other long step is under way."""

    task: str
    done: int
    total: int | None


Event = Reading | Counted | Chosen | Lengthened | Grown | Training | PhrasesFound | Working
Progress = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The default callback."""

"""The settings of a language model."""

from dataclasses import dataclass

from w2v.errors import SettingError, option
from w2v.io.inputs import PathLike
from w2v.limits import MAX_NEGATIVE, MAX_SIZE
from w2v.models.settings import CheckpointOptions, ModelOptions
from w2v.settings import COMMON, setting

TRAINING = "Training"  # a heading in --help

MAX_CONTEXT = 100  # words; each has its own block of the hidden layer's weights
MAX_BPTT = 1000


@dataclass(frozen=True, kw_only=True)
class LmSettings(ModelOptions):
    model: str = setting(
        "recurrent",
        "The network: recurrent sees the whole line so far, and feedforward a window of it.",
        choices=("recurrent", "feedforward"),
        group=COMMON,
    )
    loss: str = setting(
        "nce",
        "How training scores the next word: against all words (softmax, slow), along a tree (hierarchical), "
        "or against a few random ones (the others). hinge gives vectors, but no probabilities.",
        choices=("softmax", "hierarchical", "nce", "negative", "hinge"),
        group=COMMON,
    )
    size: int = setting(200, "Dimensions of each vector.", low=1, high=MAX_SIZE, group=COMMON, c_name="size")
    min_count: int = setting(
        5, "Words that occur fewer than N times become <unk>.", group=COMMON, c_name="min-count"
    )
    epochs: int = setting(15, "The most passes over the text.", low=1, group=COMMON, c_name="iter")
    hidden: int | None = setting(
        None, "Units in the hidden layer.", low=1, high=MAX_SIZE, shown_default="the size of a vector"
    )
    window: int = setting(
        4, "How many previous words the feed-forward network sees.", low=1, high=MAX_CONTEXT, c_name="window"
    )
    tied: bool = setting(
        True,
        "Use each word's vector both to read it and to predict it. The hierarchical loss never does.",
        negatable=True,
    )
    negative: int = setting(
        64,
        "Noise words for each prediction, with the losses nce, negative and hinge.",
        low=1,
        high=MAX_NEGATIVE,
        group=TRAINING,
        c_name="negative",
    )
    bptt: int = setting(
        16,
        "Steps of backpropagation through time: a batch takes N words from each of 64 places in the text.",
        low=1,
        high=MAX_BPTT,
        group=TRAINING,
    )
    dropout: float = setting(
        0.2, "The share of input and hidden values that training zeroes at random.", high=0.9, group=TRAINING
    )
    alpha: float = setting(0.003, "The starting learning rate.", low=1e-9, group=TRAINING, c_name="alpha")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model == "recurrent" and self.window != LmSettings.window:
            raise SettingError(f"{option('window')} needs {option('model', 'feedforward')}")
        if self.loss in ("softmax", "hierarchical") and self.negative != LmSettings.negative:
            raise SettingError(f"{option('loss', self.loss)} draws no noise; leave out {option('negative')}")

    @property
    def units(self) -> int:
        return self.hidden or self.size

    @property
    def output_matrix(self) -> str:
        """The name of the rows that a hidden state is scored against."""
        return "nodes" if self.loss == "hierarchical" else "embeddings" if self.tied else "outputs"


@dataclass(frozen=True, kw_only=True)
class LmRunOptions(CheckpointOptions):
    """The keywords of `lm` that a saved model does not keep."""

    valid: PathLike | None = setting(
        None,
        "Report the perplexity of this held-out text after each epoch. "
        "When it stops falling, the rate is lowered and training ends early.",
        group=COMMON,
    )
    save_model: PathLike | None = setting(None, "Write the whole network, for `w2v score`.", group=COMMON)

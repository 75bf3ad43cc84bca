"""The settings of distilling."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from w2v.errors import SettingError, option
from w2v.limits import MAX_SIZE
from w2v.models.settings import LearningOptions
from w2v.settings import COMMON, RUNNING, VOCABULARY, setting

MAX_LAYER = 1000


@dataclass(frozen=True, kw_only=True)
class DistillSettings(LearningOptions):
    method: str | None = setting(
        None,
        "Encode each word alone (word), average it over its uses (context), "
        "or fit the vectors so that their sums match the encoder's (fit).",
        choices=("word", "context", "fit"),
        group=COMMON,
        shown_default="fit for a sentence encoder with a corpus, otherwise word",
    )
    size: int | None = setting(
        None,
        "Reduce the vectors to N dimensions.",
        low=1,
        high=MAX_SIZE,
        group=COMMON,
        c_name="size",
        shown_default="the model's",
    )
    each_use: str | None = setting(
        None,
        "Write a vector for each use of this word, keyed by the words around it.",
        group=COMMON,
        metavar="WORD",
    )
    layers: Sequence[int] = setting(
        (), "The layers whose hidden states are summed.", low=-MAX_LAYER, high=MAX_LAYER, python_only=True
    )
    max_stretches: int = setting(
        100_000,
        "Encode at most N samples of the corpus: stretches of up to ten words, or uses of one word. "
        "Fewer is faster.",
        low=1,
    )
    words: Collection[str] | None = setting(
        None, "The words to write, in place of the corpus's vocabulary.", group=VOCABULARY
    )
    device: str | None = setting(
        None,
        "Where PyTorch runs the encoder, such as cpu, cuda:1 or mps.",
        group=RUNNING,
        metavar="NAME",
        shown_default="a GPU if there is one",
    )
    precision: str | None = setting(
        None,
        "The numbers that the encoder computes with. The vectors are float32 with either.",
        choices=("float32", "bfloat16"),
        group=RUNNING,
        shown_default="bfloat16 on a CPU that is faster in it",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for one, other in [("each_use", "method"), ("each_use", "words"), ("words", "max_vocab")]:
            if getattr(self, one) is not None and getattr(self, other) is not None:
                raise SettingError(f"{option(one)} and {option(other)} do not go together; give one of them")
        if self.words is not None and not self.words:
            raise SettingError(f"{option('words')} lists no words")
        if self.words and not all(word.strip() for word in self.words):
            raise SettingError(f"{option('words')} lists a blank word")

    def check_without_corpus(self) -> None:
        """Fails unless these settings can do without one."""
        if self.method in ("context", "fit"):
            raise SettingError(f"{option('method', self.method)} needs a corpus")
        if self.each_use is not None:
            raise SettingError(f"{option('each_use')} needs a corpus")
        if self.words is None:
            raise SettingError(f"name a corpus to take the words from, or list them with {option('words')}")

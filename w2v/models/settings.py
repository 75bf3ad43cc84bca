"""The settings that every model has, and those of GloVe and LSA."""

from dataclasses import dataclass

from w2v.corpus.options import CorpusOptions
from w2v.errors import SettingError
from w2v.limits import LEAST_MEMORY, MAX_SIZE, MAX_WINDOW, MAX_WORDS, check_choice, check_range

WEIGHTINGS = ("tf-idf", "log-entropy")
COUNTING_MEMORY = 1 << 30


@dataclass(frozen=True, kw_only=True)
class ModelOptions(CorpusOptions):
    size: int = 100
    max_vocab: int | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("size", self.size, 1, MAX_SIZE)
        check_range("seed", self.seed, 0)
        if self.max_vocab is not None:
            check_range("max-vocab", self.max_vocab, 1, MAX_WORDS)


@dataclass(frozen=True, kw_only=True)
class GloveSettings(ModelOptions):
    window: int = 10
    x_max: float = 10.0
    alpha: float = 0.05
    epochs: int = 15
    memory: int = COUNTING_MEMORY

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("window", self.window, 1, MAX_WINDOW)
        check_range("x-max", self.x_max, 1e-9, 1e9)
        check_range("alpha", self.alpha, 1e-9)
        check_range("iter (epochs)", self.epochs, 1)
        check_range("memory (bytes)", self.memory, LEAST_MEMORY)


@dataclass(frozen=True, kw_only=True)
class LsaSettings(ModelOptions):
    weighting: str = WEIGHTINGS[0]
    window: int | None = None
    memory: int = COUNTING_MEMORY

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("weighting", self.weighting, WEIGHTINGS)
        check_range("memory (bytes)", self.memory, LEAST_MEMORY)
        if self.window is not None:
            check_range("window", self.window, 1, MAX_WINDOW)
            if self.weighting != LsaSettings.weighting:
                raise SettingError("--weighting is for lines, and --window uses PPMI; give one of them")

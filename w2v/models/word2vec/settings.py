"""What to train. The defaults are the C tool's."""

import os
from collections.abc import Collection
from dataclasses import dataclass

from w2v.errors import SettingError
from w2v.io.inputs import PathLike
from w2v.limits import MAX_BUCKETS, MAX_NEGATIVE, MAX_NGRAM, MAX_WINDOW, check_choice, check_range
from w2v.models.settings import ModelOptions
from w2v.models.word2vec.presets import SUBWORD_SETTINGS

WINDOW_SHAPES = ("shrink", "fixed", "line")
DIRECTIONS = ("both", "left", "right")


@dataclass(frozen=True, kw_only=True)
class Settings(ModelOptions):
    window: int = 5
    skipgram: bool = False
    negative: int = 5
    hs: bool = False
    sample: float = 1e-3
    alpha: float | None = None
    epochs: int = 5
    read_vocab: PathLike | None = None
    keep_words: Collection[str] = ()
    window_shape: str = "shrink"
    direction: str = "both"
    ns_exponent: float = 0.75
    subwords: bool = False
    min_n: int = 3
    max_n: int = 6
    buckets: int = 2_000_000
    word_share: float = 0.0
    add_context: float = 0.0
    deterministic: bool = False
    init_vectors: PathLike | None = None
    freeze: bool = False
    continue_from: PathLike | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("window", self.window, 1, MAX_WINDOW)
        check_range("negative", self.negative, 0, MAX_NEGATIVE)
        check_range("sample", self.sample, 0.0)
        check_range("alpha", self.first_alpha, 1e-9)
        check_range("iter (epochs)", self.epochs, 1)
        check_range("ns-exponent", self.ns_exponent, -10.0, 10.0)
        check_choice("window-shape", self.window_shape, WINDOW_SHAPES)
        check_choice("direction", self.direction, DIRECTIONS)
        check_range("min-n", self.min_n, 1, MAX_NGRAM)
        check_range("max-n", self.max_n, self.min_n, MAX_NGRAM)
        check_range("buckets", self.buckets, 1, MAX_BUCKETS)
        check_range("word-share", self.word_share, 0.0, 1.0)
        check_range("add-context", self.add_context, 0.0, 100.0)
        if self.add_context and (self.freeze or not self.negative):
            raise SettingError("--add-context needs negative sampling, and would change frozen vectors")
        for name in SUBWORD_SETTINGS:
            if not self.subwords and getattr(self, name) != getattr(Settings, name):
                raise SettingError(f"--{name.replace('_', '-')} needs --subwords")
        if self.freeze and self.subwords:
            raise SettingError("words share their n-grams, so none can be frozen with --subwords")
        if isinstance(self.keep_words, str | os.PathLike):
            raise SettingError("keep_words must be a list of words")
        if self.freeze and self.init_vectors is None:
            raise SettingError("--freeze needs --init-vectors")
        if self.init_vectors is not None and self.continue_from is not None:
            raise SettingError("start from either --init-vectors or --continue-from")
        if not (self.negative or self.hs):
            raise SettingError("with negative 0 and no hs there is nothing to learn from; set one of them")

    @property
    def usual_alpha(self) -> float:
        return 0.025 if self.skipgram else 0.05

    @property
    def first_alpha(self) -> float:
        if self.alpha is not None:
            return self.alpha
        # At the full rate, a model that is continued forgets much of what its first text taught it.
        return self.usual_alpha / (1 if self.continue_from is None else 5)

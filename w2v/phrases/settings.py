"""How phrases are found."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from w2v.corpus.options import CorpusOptions
from w2v.limits import check_range
from w2v.settings import COMMON, setting

DEFAULT_THRESHOLDS = {"word2phrase": 100.0, "npmi": 0.5}


@dataclass(frozen=True, kw_only=True)
class PhraseSettings(CorpusOptions):
    thresholds: Sequence[float] = setting(
        (),
        "Join pairs that score above this. It may be repeated: each is another pass, for longer phrases.",
        low=-1,
        group=COMMON,
        flag="--threshold",
        c_name="threshold",
        shown_default="100; npmi 0.5",
    )
    scoring: str = setting(
        "word2phrase",
        "How a pair is scored: as the C tool does, or by normalised pointwise mutual information (-1 to 1).",
        choices=DEFAULT_THRESHOLDS,
        group=COMMON,
    )
    connectors: Collection[str] = setting(
        (), "Words, such as 'of', that may stand inside a phrase but not at its ends.", group=COMMON
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for threshold in self.thresholds:
            if self.scoring == "npmi":
                check_range("thresholds", threshold, -1.0, 1.0)
            else:
                check_range("thresholds", threshold, 0.0)

    @property
    def passes(self) -> Sequence[float]:
        return self.thresholds or [DEFAULT_THRESHOLDS[self.scoring]]

"""The settings of recommending."""

from dataclasses import dataclass
from typing import ClassVar

from w2v.corpus.options import CorpusOptions
from w2v.errors import SettingError, option
from w2v.settings import COMMON, setting

LARGE = "Large catalogues"  # a heading in --help


@dataclass(frozen=True, kw_only=True)
class RecommendSettings(CorpusOptions):
    min_count: ClassVar[int] = 1  # type: ignore[misc]  # no setting here: the vectors say what is known

    top: int = setting(10, "Items to offer each user.", low=1, group=COMMON)
    decay: float = setting(
        0.7,
        "Each item of a history counts this much of the one after it: "
        "0 heeds only the last, and 1 all alike.",
        high=1.0,
        group=COMMON,
    )
    approximate: bool = setting(
        False, "Build an index where that saves time. It misses a few items, and says how many.", group=LARGE
    )
    recall: float | None = setting(
        None,
        "The share of the exact search's items that --approximate must find.",
        high=1.0,
        group=LARGE,
        metavar="SHARE",
        shown_default="0.95",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.recall is not None and not self.approximate:
            raise SettingError(f"{option('recall')} goes with {option('approximate', True)}")

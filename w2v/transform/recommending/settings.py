"""The settings of recommending."""

from dataclasses import dataclass

from w2v.errors import SettingError, option
from w2v.settings import COMMON, setting
from w2v.transform.settings import DocumentOptions

LARGE = "Large catalogues"  # a heading in --help


@dataclass(frozen=True, kw_only=True)
class RecommendSettings(DocumentOptions):
    top: int = setting(10, "Items to offer each user.", low=1, group=COMMON)
    decay: float = setting(
        0.7,
        "How fast older items fade: each has this share of the weight of the next. "
        "0 uses only the last item, and 1 weighs all alike.",
        high=1.0,
        group=COMMON,
    )
    repeats: bool = setting(
        False, "Also offer items that the user has had before, as for groceries or songs.", group=COMMON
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

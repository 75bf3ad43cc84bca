"""The settings of latent semantic analysis."""

from dataclasses import dataclass

from w2v.errors import SettingError, option
from w2v.limits import MAX_WINDOW
from w2v.models.settings import CountBasedOptions
from w2v.settings import setting


@dataclass(frozen=True, kw_only=True)
class LsaSettings(CountBasedOptions):
    weighting: str = setting(
        "tf-idf", "How a word's count in a line is weighted.", choices=("tf-idf", "log-entropy")
    )
    window: int | None = setting(
        None,
        "Learn from pairs up to N words apart (their PPMI), in place of the words in each line.",
        low=1,
        high=MAX_WINDOW,
        c_name="window",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window is not None and self.weighting != LsaSettings.weighting:
            raise SettingError(
                f"{option('weighting')} is for lines, and {option('window')} uses PPMI; give one of them"
            )

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from w2v.corpus.options import CorpusOptions
from w2v.errors import SettingError
from w2v.limits import check_choice, check_range

DEFAULT_THRESHOLDS = {"word2phrase": 100.0, "npmi": 0.5}


@dataclass(frozen=True, kw_only=True)
class PhraseSettings(CorpusOptions):
    thresholds: Sequence[float] = ()  # one for each pass
    scoring: str = "word2phrase"
    connectors: Collection[str] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("scoring", self.scoring, DEFAULT_THRESHOLDS)
        if isinstance(self.connectors, str):
            raise SettingError("connectors must be a list of words")
        for threshold in self.passes:
            check_range(
                f"the {self.scoring} threshold",
                threshold,
                *((-1.0, 1.0) if self.scoring == "npmi" else (0.0,)),
            )

    @property
    def passes(self) -> Sequence[float]:
        return self.thresholds or [DEFAULT_THRESHOLDS[self.scoring]]

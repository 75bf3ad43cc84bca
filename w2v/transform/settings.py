"""The settings of embedding text."""

from dataclasses import dataclass
from typing import ClassVar

from w2v.corpus.options import CorpusOptions, TokenOptions
from w2v.settings import COMMON, setting


@dataclass(frozen=True, kw_only=True)
class DocumentOptions(CorpusOptions):
    """For reading a corpus with a vocabulary that is already fixed."""

    min_count: ClassVar[int] = 1  # type: ignore[misc]  # so it is no setting here


@dataclass(frozen=True, kw_only=True)
class EmbedSettings(TokenOptions):
    pool: str = setting(
        "mean",
        "How to combine a text's word vectors. sif is a mean that gives frequent words less weight.",
        choices=("mean", "sum", "sif"),
        group=COMMON,
    )
    phrases: bool = setting(
        False, "Join the runs of words that the vocabulary holds as phrases, such as new_york.", group=COMMON
    )


@dataclass(frozen=True, kw_only=True)
class EmbedCorpusSettings(EmbedSettings, DocumentOptions):
    pass

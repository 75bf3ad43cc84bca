"""The settings of paragraph vectors."""

from dataclasses import dataclass

from w2v.errors import SettingError, option
from w2v.limits import MAX_NEGATIVE, MAX_WINDOW
from w2v.models.settings import ModelOptions
from w2v.settings import COMMON, setting

MAX_EPOCHS = 10_000  # inference repeats them for each document, where Ctrl-C cannot reach


@dataclass(frozen=True, kw_only=True)
class Doc2vecSettings(ModelOptions):
    epochs: int = setting(
        20,
        "Passes over the text, and later over each new document.",
        low=1,
        high=MAX_EPOCHS,
        group=COMMON,
        c_name="iter",
    )
    dm: bool = setting(
        False,
        "Train DM, in which a document and the words nearby predict each word, not DBOW, in which the "
        "document alone does.",
        group=COMMON,
    )
    window: int = setting(
        5,
        "With DM, context words lie up to N words away.",
        low=1,
        high=MAX_WINDOW,
        needs="dm",
        c_name="window",
    )
    negative: int = setting(
        5, "Negative samples for each word; 0 for none.", high=MAX_NEGATIVE, c_name="negative"
    )
    hs: bool = setting(False, "Use hierarchical softmax, beside any negative samples.", c_name="hs")
    sample: float = setting(
        1e-4, "Subsample words that make up more than this share of the text; 0 keeps all.", c_name="sample"
    )
    ns_exponent: float = setting(
        0.5, "Draw negative samples in proportion to their count to this power.", low=-10, high=10
    )
    alpha: float | None = setting(
        None,
        "The starting learning rate.",
        low=1e-9,
        c_name="alpha",
        shown_default="0.025; up to 0.1 for a small corpus",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.negative or self.hs):
            raise SettingError(f"{option('negative', 0)} leaves nothing to train; add {option('hs', True)}")

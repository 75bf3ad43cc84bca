"""GloVe's settings."""

from dataclasses import dataclass

from w2v.limits import MAX_WINDOW
from w2v.models.settings import CountBasedOptions
from w2v.settings import COMMON, setting


@dataclass(frozen=True, kw_only=True)
class GloveSettings(CountBasedOptions):
    window: int = setting(
        10,
        "Count pairs up to N words apart; a pair at distance d counts 1/d.",
        low=1,
        high=MAX_WINDOW,
        group=COMMON,
        c_name="window",
    )
    x_max: float = setting(
        10.0, "Pairs with a count below this get less weight in training.", low=1e-9, high=1e9, c_name="x-max"
    )
    alpha: float = setting(0.05, "The starting learning rate.", low=1e-9, c_name="alpha")
    epochs: int = setting(15, "Passes over the counted pairs.", low=1, group=COMMON, c_name="iter")

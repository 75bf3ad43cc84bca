"""Named settings. docs/performance.md says how they were chosen."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "fast": {"window": 10, "sample": 1e-4, "alpha": 0.1, "epochs": 4, "add_context": 0.6},
    "best": {
        **{"size": 200, "window": 10, "negative": 11, "sample": 1e-4, "epochs": 15, "add_context": 0.5},
        **{"subwords": True, "min_n": 4, "max_n": 5, "word_share": 0.5},
    },
}
USUAL_TOKENS = 17e6  # the epochs above are for so long a text
EPOCH_FACTORS = 1 / 3, 3  # the least and the most that another length multiplies them by
SUBWORD_SETTINGS = ("min_n", "max_n", "buckets", "word_share")


def preset_options(name: str, tokens: int, given: dict[str, Any]) -> dict[str, Any]:
    """The preset's settings for a text of this length, without those that `given` replaces or rules out."""
    options, (least, most) = dict(PRESETS[name]), EPOCH_FACTORS
    factor = min(max((USUAL_TOKENS / max(tokens, 1)) ** 0.25, least), most)
    options["epochs"] = max(round(options["epochs"] * factor), 2)

    dropped = set(given)
    if given.get("skipgram") or given.get("hs") or given.get("continue_from"):  # these need a lower rate
        dropped |= {"alpha"}
    if given.get("negative") == 0 or given.get("freeze"):
        dropped |= {"add_context"}
    if not given.get("subwords", True) or given.get("freeze"):
        dropped |= {"subwords", *SUBWORD_SETTINGS}
    return {name: value for name, value in options.items() if name not in dropped}

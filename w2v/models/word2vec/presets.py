"""Named settings. docs/performance.md says how they were chosen."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "fast": {"window": 6, "sample": 1e-4, "alpha": 0.085, "epochs": 5, "add_context": 0.55},
    "best": {
        **{"size": 200, "window": 10, "negative": 11, "sample": 1e-4, "epochs": 15, "add_context": 0.5},
        **{"subwords": True, "min_n": 4, "max_n": 5, "word_share": 0.5},
    },
    "documents": {
        **{"size": 200, "window": 20, "sample": 1e-4, "alpha": 0.05, "epochs": 9, "add_context": 0.55},
        **{"min_count": 2, "ns_exponent": 0.5},
    },
    "items": {"skipgram": True, "ns_exponent": 0.0, "add_context": 1.0},
}
USUAL_TOKENS = 17e6  # the epochs above are for so long a text
EPOCH_FACTORS = 1 / 3, 3  # the least and the most that another length multiplies them by
SUBWORD_SETTINGS = ("min_n", "max_n", "buckets", "word_share")


def preset_options(
    name: str, tokens: int, given: dict[str, Any], inherited: dict[str, Any], line_length: float = 0
) -> dict[str, Any]:
    """The preset's settings for a text of this length. They give way to the `given` ones, and to those that
    fix the shape of an `inherited` model."""
    options = PRESETS[name] | (
        _for_items(tokens, line_length) if name == "items" else _for_text(name, tokens)
    )
    if "subwords" in options:
        options["min_n"] = min(options["min_n"], given.get("max_n", options["min_n"]))
        options["max_n"] = max(options["max_n"], given.get("min_n", options["max_n"]))

    dropped = {*given, *(inherited.keys() & {"size", "subwords", *SUBWORD_SETTINGS})}
    chosen = inherited | given
    is_warm = chosen.get("continue_from") or chosen.get("init_vectors")
    if chosen.get("skipgram") or chosen.get("hs") or is_warm:  # these need a lower rate
        dropped |= {"alpha"}
    if chosen.get("negative") == 0:
        dropped |= {"negative", "add_context"}
    if chosen.get("init_vectors"):  # context vectors from a little text would spoil the given ones
        dropped |= {"add_context"}
    if chosen.get("freeze") or not chosen.get("subwords", True):
        dropped |= {"subwords", *SUBWORD_SETTINGS}
    return {name: value for name, value in options.items() if name not in dropped}


def fitted_names(name: str | None) -> set[str]:
    """The settings that follow the corpus, under a preset or without one."""
    return set(_for_items(0, 0)) if name == "items" else {"epochs"}


def _for_text(name: str, tokens: int) -> dict[str, int]:
    least, most = EPOCH_FACTORS
    factor = min(max((USUAL_TOKENS / max(tokens, 1)) ** 0.25, least), most)
    return {"epochs": max(round(PRESETS[name]["epochs"] * factor), 2)}


def _for_items(events: int, line_length: float) -> dict[str, int]:
    """More events fill more dimensions, in fewer epochs. Short lines give few pairs, and need more epochs."""
    growth = (max(events, 1) / 100_000) ** 0.25
    window = min(max(round(2 * line_length), 5), 20)
    return {
        "size": 16 * min(max(round(2 * growth), 2), 8),
        "window": window,
        "epochs": min(max(round(40 / growth * 20 / window), 5), 100),
    }

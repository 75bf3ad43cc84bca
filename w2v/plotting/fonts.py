"""Finds installed fonts for the characters that matplotlib's own font lacks."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from w2v.errors import W2VWarning

if TYPE_CHECKING:
    from matplotlib.font_manager import FontProperties

Style = Literal["normal", "italic"]

REGULAR, BOLD = 400, 700  # the weights of fonts
# The first word of the Unicode names of Chinese, Japanese and Korean characters.
EAST_ASIAN = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "KATAKANA-HIRAGANA", "HANGUL", "BOPOMOFO")
FIRST_THAT_SHAPES = (3, 11)  # the version of matplotlib
# From Hebrew to Myanmar, and Khmer: scripts whose letters join, change places or run from right to left.
SHAPED = re.compile("[\u0590-\u109f\u1780-\u17ff]")


class Fonts:
    """The fonts for one picture's texts. One warning tells of characters that no font has."""

    def __init__(self, texts: Iterable[str]) -> None:
        from matplotlib import __version_info__
        from matplotlib.font_manager import FontProperties

        self.usual = FontProperties().get_family()
        characters = set("".join(texts))
        self.fallbacks, missing = _fallbacks(_lacking(characters, self.usual), _region(characters))
        if missing:
            warnings.warn(_advice(min(missing)), W2VWarning, stacklevel=2)
        if __version_info__ < FIRST_THAT_SHAPES and (found := SHAPED.search("".join(sorted(characters)))):
            warnings.warn(
                f"this matplotlib cannot lay out {_script(found[0]).title()}, so some labels are misspelled; "
                "run `pip install 'matplotlib>=3.11'`",
                W2VWarning,
                stacklevel=2,
            )

    def of(self, text: str, *, bold: bool = False, italic: bool = False) -> "FontProperties":
        """Bold and italic only where the script's font has them."""
        from matplotlib.font_manager import FontProperties, fontManager

        weight = "bold" if bold else "normal"
        style: Style = "italic" if italic else "normal"
        if not _lacking(set(text), self.usual, weight, style):
            return FontProperties(family=self.usual, weight=weight, style=style)
        needed = [family for family, characters in self.fallbacks.items() if characters & set(text)]
        with_bold = {entry.name for entry in fontManager.ttflist if entry.weight == BOLD}
        if not with_bold.issuperset(needed):
            weight = "normal"
        return FontProperties(family=[*self.usual, *needed], weight=weight)


def _lacking(
    characters: set[str], families: list[str], weight: str = "normal", style: Style = "normal"
) -> set[str]:
    """Those that none of the families has. Joiners and variation selectors need no glyph."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    lacking = {each for each in characters if not (each.isascii() or _is_invisible(each))}
    for family in families:
        if lacking:
            font = get_font(findfont(FontProperties(family=[family], weight=weight, style=style)))
            lacking = {each for each in lacking if not font.get_char_index(ord(each))}
    return lacking


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "VARIATION SELECTOR" in unicodedata.name(character, "")


def _fallbacks(missing: set[str], region: str) -> tuple[dict[str, set[str]], set[str]]:
    """A few families, each with the characters that it supplies; and the characters that none has."""
    from matplotlib.font_manager import fontManager

    if not missing:
        return {}, missing
    files = set(_files_with_any(missing))
    for path in files - {entry.fname for entry in fontManager.ttflist}:
        fontManager.addfont(path)  # matplotlib's list is a cache, which lacks fonts installed since
    families = {
        entry.name for entry in fontManager.ttflist if entry.fname in files and entry.weight == REGULAR
    }
    # Sans-serif matches the other labels, and the shortest name is the plain member of a font's relatives.
    ranked = sorted(families, key=lambda name: ("Sans" not in name, region not in name, len(name), name))
    supplied = {family: missing - _lacking(missing, [family]) for family in ranked}
    chosen = {}
    while best := max(ranked, key=lambda family: len(supplied[family] & missing), default=None):
        if not supplied[best] & missing:
            break
        chosen[best], missing = supplied[best] & missing, missing - supplied[best]
    return chosen, missing


def _files_with_any(characters: set[str]) -> Iterator[str]:
    from matplotlib.font_manager import findSystemFonts, fontManager
    from matplotlib.ft2font import FT2Font

    for path in {*findSystemFonts(), *(entry.fname for entry in fontManager.ttflist)}:
        if not Path(path).name.startswith("LastResort"):  # it has a box for every character
            with suppress(OSError, RuntimeError):  # a font that is gone, or that FreeType cannot read
                font = FT2Font(path)
                if font.scalable and any(font.get_char_index(ord(each)) for each in characters):
                    yield path


def _region(characters: set[str]) -> str:
    """As in the names of fonts. Japan, Korea and China draw some of the same characters differently."""
    scripts = set(map(_script, characters))
    return " JP" if scripts & {"HIRAGANA", "KATAKANA"} else " KR" if "HANGUL" in scripts else " SC"


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def _advice(character: str) -> str:
    script = _script(character)
    if script in EAST_ASIAN:
        font = "Noto Sans CJK (in Debian and Ubuntu, the package fonts-noto-cjk)"
    elif script and re.match("[LM]", unicodedata.category(character)):  # a letter, or a mark on one
        font = f"Noto Sans {script.title()} (in Debian and Ubuntu, the package fonts-noto-core)"
    else:
        font = "Symbola (in Debian and Ubuntu, the package fonts-symbola)"
    return f"no installed font has {character!r}, so some labels show boxes; install {font}"

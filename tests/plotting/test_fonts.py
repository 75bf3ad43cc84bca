import warnings

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import get_data_path
from matplotlib.font_manager import fontManager

import w2v

WORDS = ["cat", "北京", "北", "किताब", "مدرسة"]
VECTORS = w2v.Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 3)))


@pytest.fixture
def installed(monkeypatch):
    """The system's font files, which are none at first. matplotlib knows only its own."""
    files = []
    own = [entry for entry in fontManager.ttflist if entry.fname.startswith(get_data_path())]
    monkeypatch.setattr(fontManager, "ttflist", own)
    monkeypatch.setattr("w2v.plotting.fonts.FIRST_THAT_SHAPES", (0,))  # no warning of an old matplotlib
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: files)
    return files


def font_with(characters, family, folder):
    names = {ord(each): f"glyph{ord(each)}" for each in characters}
    order = [".notdef", *names.values()]
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((0, 700))
    pen.lineTo((700, 0))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(order)
    builder.setupCharacterMap(names)
    builder.setupGlyf(dict.fromkeys(order, pen.glyph()))
    builder.setupHorizontalMetrics(dict.fromkeys(order, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family.replace(" ", "")})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path := str(folder / f"{family}.ttf"))
    return path


def test_a_label_uses_an_installed_font_that_has_its_characters(installed, tmp_path, caplog):
    (damaged := tmp_path / "damaged.ttf").write_text("no font")
    fonts = {"Half Sans": "北", "Whole Sans": "北京", "Hindi Sans": "किताब"}
    installed += [str(damaged), *(font_with(has, family, tmp_path) for family, has in fonts.items())]
    with warnings.catch_warnings(action="error"):
        figure = w2v.plot(VECTORS, WORDS)
        figure.savefig("picture.png")  # matplotlib warns of any glyph that it lacks
    families = [label.get_fontfamily()[-1] for label in figure.axes[0].texts]
    assert families == ["sans-serif", "Whole Sans", "Whole Sans", "Hindi Sans", "sans-serif"]
    assert not caplog.records


@pytest.mark.parametrize(("word", "font"), [("北京", "Noto Sans CJK"), ("किताब", "Noto Sans Devanagari")])
def test_without_one_a_single_warning_names_a_font(installed, word, font):
    with pytest.warns() as caught:
        w2v.plot(VECTORS, ["cat", word], "picture.png", title=word)
    [warning] = caught
    assert f"install {font}" in str(warning.message)


def test_a_matplotlib_that_cannot_join_letters_gets_a_warning(monkeypatch):
    monkeypatch.setattr("w2v.plotting.fonts.FIRST_THAT_SHAPES", (99,))
    with pytest.warns(w2v.W2VWarning, match="cannot lay out Arabic"):
        w2v.plot(VECTORS, ["cat", "مدرسة"])

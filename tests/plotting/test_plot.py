from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import w2v
from helpers import shell, unit, write
from w2v.plotting.scene import compose

ODD = ["$x_1$", "a_b", "<b>&", "\\frac"]
WORDS = [*ODD, "\x1b\udcff", *(f"word{row}" for row in range(200))]
VECTORS = w2v.Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 3)))


def test_the_projection_keeps_distances_within_a_plane():
    matrix = np.random.default_rng(0).normal(size=(9, 2)) @ np.random.default_rng(1).normal(size=(2, 6))
    places = compose(w2v.Vectors(WORDS[:9], matrix), WORDS[:9], [], 0).places()
    np.testing.assert_allclose(pdist(places), pdist(unit(matrix)), atol=1e-5)


def test_crowded_labels_do_not_overlap_and_take_their_words_colour():
    labels = w2v.plot(VECTORS, ["word1", "word2"], neighbours=40).axes[0].texts
    assert len(labels) > 40
    assert not any(a.overlaps(b) for a, b in combinations([label.get_window_extent() for label in labels], 2))
    assert {label.get_text(): label.get_color() for label in labels}[
        VECTORS.nearest("word1")[0].word
    ] == labels[0].get_color()


def legend_of(figure):
    legend = figure.axes[0].get_legend()
    entries = zip(legend.get_texts(), legend.legend_handles, strict=True)
    return {text.get_text(): (handle.get_color(), handle.get_marker()) for text, handle in entries}


def test_the_axes_give_the_explained_variance():
    variances = np.linalg.eigvalsh(np.cov(unit(VECTORS[WORDS[:30]]).T))[::-1]
    axes = w2v.plot(VECTORS, WORDS[:30]).axes[0]
    for name, share in zip((axes.get_xlabel(), axes.get_ylabel()), variances / variances.sum(), strict=False):
        assert f"({share:.0%} of the variance)" in name
    assert axes.get_legend() is None


def test_the_legend_explains_each_colour():
    figure = w2v.plot(VECTORS, ["$x_1$"], pairs=[("word1", "word2")], neighbours=2)
    colours = {label.get_text(): label.get_color() for label in figure.axes[0].texts}
    assert legend_of(figure) == {
        "first of a pair": (colours["word1"], "o"),
        "second of a pair": (colours["word2"], "o"),
        "$x_1$": (colours["$x_1$"], "o"),
    }
    assert "word0, word10" in legend_of(w2v.plot(VECTORS, WORDS[5:17], neighbours=1))


def test_the_figure_holds_all_its_texts():
    figure = w2v.plot(VECTORS, ["word1", "word2"], neighbours=3, title="A long title " * 12)
    figure.draw_without_rendering()
    axes = figure.axes[0]
    for artist in (axes.title, axes.xaxis.label, axes.yaxis.label, axes.get_legend(), *axes.texts):
        assert figure.bbox.count_contains(artist.get_window_extent().corners()) == 4


def test_a_change_shows_the_word_on_both_sides():
    matrix = VECTORS.matrix.copy()
    matrix[VECTORS.index("word1")] *= -1
    other = w2v.Vectors(WORDS, matrix)
    with pytest.warns(w2v.W2VWarning, match="noise"):
        comparison = w2v.compare(VECTORS, other)
    figure = w2v.plot_change(comparison, "word1", neighbours=4, names=("1950", "_now"))
    legend = legend_of(figure)
    for name, side in (("in 1950", VECTORS), ("in _now", other)):
        drawn = {label.get_text() for label in figure.axes[0].texts if label.get_color() == legend[name][0]}
        assert drawn == {"word1", *(word for word, _ in side.nearest("word1", 4))}
    assert "a neighbour in both" in legend_of(w2v.plot_change(comparison, "word2"))


def test_a_projection_shows_each_word_with_its_interval():
    other = w2v.Vectors(WORDS, VECTORS.matrix + 0.1)
    projection = w2v.project([VECTORS, other], [("word1", "word2")], ODD)
    axes = w2v.plot_projection(projection, "axis.svg", title="$a$").axes[0]
    rows = {label.get_text(): label.xy[1] for label in axes.texts}
    bars = {start[1]: (start[0], end[0]) for start, end in axes.collections[0].get_segments()}
    assert [bars[rows[word]] for word, _, _ in projection.positions] == [
        position.interval for position in projection.positions
    ]
    texts = {element.text for element in ElementTree.parse("axis.svg").iterfind(".//{*}text")}
    assert texts >= {*ODD, "$a$", "word1", "word2", "95% interval"}


def test_labels_are_literal_text():
    w2v.plot(VECTORS, WORDS[:5], "picture.svg")
    texts = [element.text for element in ElementTree.parse("picture.svg").iterfind(".//{*}text")]
    assert [text for text in texts if "variance" not in text] == [*ODD, "\\x1b\\xff"]


@pytest.mark.parametrize(("name", "magic"), [("p.png", b"\x89PNG"), ("p.pdf", b"%PDF")])
def test_the_command(name, magic):
    VECTORS.save("v.bin")
    write("pairs", "word1,word2\r\nword3,word4\r\n")
    shell(f"w2v plot v.bin word5 --pairs pairs --title Pairs -o {name}")
    assert Path(name).read_bytes().startswith(magic)


def test_what_cannot_be_drawn(monkeypatch):
    with pytest.raises(w2v.InputError, match="two words"):
        w2v.plot(VECTORS, ["word1"])
    with pytest.raises(w2v.SettingError, match="png"):
        w2v.plot(VECTORS, WORDS, "picture.doc")
    monkeypatch.setattr("w2v.extras.find_spec", lambda name: None)
    with pytest.raises(w2v.W2VError, match="pip install"):
        w2v.plot(VECTORS, WORDS)


def test_pairs_with_an_unknown_word_are_left_out_unless_all_have_one():
    vectors = w2v.Vectors(["a", "b"], np.eye(2))
    with pytest.warns(w2v.W2VWarning, match="unknown word: a/tokyo"):
        figure = w2v.plot(vectors, pairs=[("a", "tokyo"), ("a", "b")])
    assert {label.get_text() for label in figure.axes[0].texts} == {"", "a", "b"}
    with pytest.raises(w2v.UnknownWordError, match="tokyo"):
        w2v.plot(vectors, pairs=[("a", "tokyo")])

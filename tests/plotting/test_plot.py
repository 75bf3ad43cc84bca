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


def test_labels_are_literal_text():
    w2v.plot(VECTORS, WORDS[:5], "picture.svg")
    texts = [element.text for element in ElementTree.parse("picture.svg").iterfind(".//{*}text")]
    assert texts == [*ODD, "\\x1b\\xff"]


@pytest.mark.parametrize(("name", "magic"), [("p.png", b"\x89PNG"), ("p.pdf", b"%PDF")])
def test_the_command(name, magic):
    VECTORS.save("v.bin")
    write("pairs", "word1,word2\r\nword3,word4\r\n")
    shell(f"w2v plot v.bin word5 --pairs pairs -o {name}")
    assert Path(name).read_bytes().startswith(magic)


def test_what_cannot_be_drawn(monkeypatch):
    with pytest.raises(w2v.InputError, match="two words"):
        w2v.plot(VECTORS, ["word1"])
    with pytest.raises(w2v.SettingError, match="png"):
        w2v.plot(VECTORS, WORDS, "picture.doc")
    monkeypatch.setattr("w2v.extras.find_spec", lambda name: None)
    with pytest.raises(w2v.W2VError, match="pip install"):
        w2v.plot(VECTORS, WORDS)

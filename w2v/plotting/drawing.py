"""Draws a scene."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from w2v.io.inputs import PathLike
from w2v.limits import check_range
from w2v.parallel import thread_limit
from w2v.plotting.canvas import MARGIN, MEASURING_DPI, POINTS_PER_INCH, Canvas, check_plot, drawing
from w2v.plotting.labels import GAP, Lengths, is_misleading, place_labels
from w2v.plotting.scene import COLOURS, MOST_WORDS, Scene, compose, compose_change
from w2v.transform.sources import Pairs, loaded, word_pairs
from w2v.transform.translation.translator import Translator
from w2v.vectors.vectors import Vectors

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    from w2v.transform.comparison.compare import Comparison

WIDTH = 420  # in typographic points; with a legend, about that of a page
WORDS_PER_PAGE = 35  # with more, the area grows in proportion
SHORTEST_AXIS = 200  # room for its name
ARROW_SAMPLES = 60  # places along an arrow that labels avoid: one every ten points or less


def plot(
    space: Vectors | Translator | PathLike,
    words: Iterable[str] = (),
    output: PathLike | None = None,
    *,
    pairs: Pairs = (),
    neighbours: int = 0,
    title: str | None = None,
    threads: int | None = None,
) -> "Figure":
    """Projects words to two dimensions by PCA, and with `output` saves a .png, .svg or .pdf.

    `pairs` is a list or a file, and each pair gets an arrow. With a Translator, each word's best translation
    is drawn too, and the second word of a pair is of the target language.
    """
    check_plot(output)
    check_range("neighbours", neighbours, 0, MOST_WORDS)
    with thread_limit(threads):
        return _draw(compose(loaded(space), words, word_pairs(pairs), neighbours), title, output)


def plot_change(
    comparison: "Comparison",
    words: Iterable[str],
    output: PathLike | None = None,
    *,
    neighbours: int = 10,
    names: tuple[str, str] = ("A", "B"),
    title: str | None = None,
    threads: int | None = None,
) -> "Figure":
    """Draws a word, or several, on both sides of a comparison, among its neighbours on each.

    `names` are what the picture calls the sides.
    """
    check_plot(output)
    check_range("neighbours", neighbours, 0, MOST_WORDS)
    with thread_limit(threads):
        return _draw(compose_change(comparison, words, neighbours, names), title, output)


def _draw(scene: Scene, title: str | None, output: PathLike | None) -> "Figure":
    # One unit of the axes is one typographic point, so that labels can be laid out in them.
    width = WIDTH * max(1, len(scene.points) / WORDS_PER_PAGE) ** 0.5
    places = scene.places()
    places = places * width / max(np.ptp(places, axis=0).max(), 1e-9)
    texts = [*(point.word for point in scene.points), *(key.label for key in scene.legend)]
    with drawing(texts, title, output) as canvas:
        axes = canvas.axes
        for start, end in scene.arrows:
            style = {"arrowstyle": "-|>", "color": "0.6", "shrinkA": 4, "shrinkB": 4}
            axes.annotate("", places[end], places[start], arrowprops=style, zorder=1)
        for point, place in zip(scene.points, places, strict=True):
            marker = axes.add_line(_marker(point.group, point.is_target))
            marker.set(data=place[:, None], zorder=4 if point.is_asked else 2)
        corners = np.vstack([places, _add_labels(canvas, scene, places)])
        if scene.legend:
            canvas.add_legend([(_marker(key.group, key.is_target), key.label) for key in scene.legend])

        size = np.maximum(np.ptp(corners, axis=0) + 2 * MARGIN, SHORTEST_AXIS)
        left, bottom = (corners.min(axis=0) + corners.max(axis=0) - size) / 2
        x_name, y_name = (
            f"Component {number} ({share:.0%} of the variance)"
            for number, share in enumerate(scene.explained_variance(), 1)
        )
        axes.set(xlim=(left, left + size[0]), xticks=[], xlabel=x_name)
        axes.set(ylim=(bottom, bottom + size[1]), yticks=[], ylabel=y_name)
        for artist in (*axes.texts, *axes.lines):
            artist.set_in_layout(False)  # they lie within the axes, and need not be measured again
        canvas.resize(*size)
    return canvas.figure


def _marker(group: int | None, is_target: bool) -> "Line2D":
    from matplotlib.lines import Line2D

    return Line2D([], [], marker="^" if is_target else "o", color=_colour(group), markersize=5, linestyle="")


def _colour(group: int | None) -> str:
    return "0.3" if group is None else f"C{group % COLOURS}"


def _add_labels(canvas: Canvas, scene: Scene, places: Lengths) -> Lengths:
    """Returns the labels' lower left and upper right corners."""
    labels = []
    for point in scene.points:
        label = canvas.axes.text(0, 0, "", color=_colour(point.group), ha="center", va="center")
        labels.append(canvas.write(label, point.word, bold=point.is_asked, italic=point.is_target))
    sizes = np.array([label.get_window_extent().size for label in labels]) * POINTS_PER_INCH / MEASURING_DPI
    lines = np.vstack(
        [places[:0], *(np.linspace(places[start], places[end], ARROW_SAMPLES) for start, end in scene.arrows)]
    )
    centres = place_labels(places, sizes, lines)
    for label, place, centre, size in zip(labels, places, centres, sizes, strict=True):
        label.set_position(centre)
        nearest = np.clip(place, centre - size / 2, centre + size / 2)
        is_distant = np.linalg.norm(nearest - place) > 2 * GAP
        if is_distant or is_misleading(centre[None], size / 2, place, places).any():  # a line to its point
            canvas.axes.plot(*np.transpose([place, nearest]), color=label.get_color(), linewidth=0.4)
    return np.vstack([centres - sizes / 2, centres + sizes / 2])

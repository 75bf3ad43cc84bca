"""Draws a scene."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from w2v.errors import SettingError
from w2v.extras import require_extra
from w2v.io.inputs import PathLike
from w2v.io.outputs import committing, format_suffix, open_output
from w2v.limits import check_range
from w2v.parallel import thread_limit
from w2v.plotting.labels import GAP, place_labels
from w2v.plotting.scene import MOST_WORDS, Scene, compose
from w2v.printable import printable
from w2v.transform.translation.translator import Translator
from w2v.vectors.vectors import Vectors

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".png", ".svg", ".pdf")
POINTS_PER_INCH = 72
WIDTH = 560  # in typographic points, about that of a page
WORDS_PER_PAGE = 60  # with more, the area grows in proportion
ARROW_SAMPLES = 60  # places along an arrow that labels avoid: one every ten points or less
COLOURS = 10  # in matplotlib's cycle


def plot(
    space: Vectors | Translator,
    words: Iterable[str] = (),
    output: PathLike | None = None,
    *,
    pairs: Iterable[tuple[str, str]] = (),
    neighbours: int = 0,
    threads: int | None = None,
) -> "Figure":
    """Projects words to two dimensions by PCA, and with `output` saves a .png, .svg or .pdf.

    Each of `pairs` gets an arrow. With a Translator, each word's best translation is drawn too, and the
    second word of a pair is of the target language.
    """
    check_plot(output)
    check_range("neighbours", neighbours, 0, MOST_WORDS)
    with committing([output]), thread_limit(threads):
        figure = _draw(compose(space, words, pairs, neighbours))
        if output is not None:
            _save(figure, output)
    return figure


def check_plot(output: PathLike | None) -> None:
    require_extra("matplotlib", "plot", "a picture")
    if output is not None and format_suffix(output) not in FORMATS:
        raise SettingError(f"the picture's name must end in {', '.join(FORMATS)}")


def _save(figure: "Figure", output: PathLike) -> None:
    from matplotlib import rc_context

    picture = io.BytesIO()
    with rc_context({"svg.fonttype": "none"}):  # labels stay text, which can be searched
        figure.savefig(
            picture, format=format_suffix(output)[1:], dpi=150, bbox_inches="tight", pad_inches=0.25
        )
    with open_output(output) as stream:
        stream.write(picture.getvalue())


def _draw(scene: Scene) -> "Figure":
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    # One unit of the axes is one typographic point, so that labels can be laid out in them.
    width = WIDTH * max(1, len(scene.points) / WORDS_PER_PAGE) ** 0.5
    places = scene.places()
    places = (places - places.min(axis=0)) * width / max(np.ptp(places, axis=0).max(), 1e-9)
    width, height = np.maximum(places.max(axis=0), GAP)
    figure = Figure((width / POINTS_PER_INCH, height / POINTS_PER_INCH), dpi=POINTS_PER_INCH * 4)
    FigureCanvasAgg(figure)  # or each label would allocate a picture of its own to be measured in
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()

    for start, end in scene.arrows:
        style = {"arrowstyle": "-|>", "color": "0.7", "shrinkA": 4, "shrinkB": 4}
        axes.annotate("", places[end], places[start], arrowprops=style, annotation_clip=False, zorder=1)
    labels = []
    for point, place in zip(scene.points, places, strict=True):
        colour = f"C{point.group % COLOURS}"
        axes.plot(*place, "^" if point.is_target else "o", color=colour, markersize=5, clip_on=False)
        font = {
            "weight": "bold" if point.is_asked else "normal",
            "style": "italic" if point.is_target else "normal",
        }
        label = axes.text(place[0], place[1], printable(point.word), font, parse_math=False, usetex=False)
        label.set(color=colour, horizontalalignment="center", verticalalignment="center")
        labels.append(label)
    sizes = np.array([label.get_window_extent().size for label in labels]) * POINTS_PER_INCH / figure.dpi
    lines = np.vstack(
        [places[:0], *(np.linspace(places[start], places[end], ARROW_SAMPLES) for start, end in scene.arrows)]
    )
    centres = place_labels(places, sizes, lines)
    for label, place, centre, size in zip(labels, places, centres, sizes, strict=True):
        label.set_position(centre)
        nearest = np.clip(place, centre - size / 2, centre + size / 2)
        if np.linalg.norm(nearest - place) > 2 * GAP:  # a distant label gets a line to its point
            axes.plot(*np.transpose([place, nearest]), color=label.get_color(), linewidth=0.4, clip_on=False)
    return figure

"""Draws words along an axis, each on a row of its own."""

from typing import TYPE_CHECKING

from w2v.errors import InputError
from w2v.evaluate.bias.axis import Projection
from w2v.intervals import CONFIDENCE
from w2v.io.inputs import PathLike
from w2v.plotting.canvas import check_plot, drawing
from w2v.plotting.scene import MOST_WORDS

if TYPE_CHECKING:
    from matplotlib.figure import Figure

WIDTH = 320  # in typographic points, as are the others
ROW_HEIGHT = 15
NAME_DROP = 22  # of the axis's name and the names of its ends, below the axis
PADDING = 1.08  # the axis reaches this much farther than the farthest word


def plot_projection(
    projection: Projection, output: PathLike | None = None, *, title: str | None = None
) -> "Figure":
    """Draws what `project` found, with any intervals, and with `output` saves a .png, .svg or .pdf."""
    check_plot(output)
    words, scores, intervals = zip(*projection.positions, strict=True)
    if len(words) > MOST_WORDS:
        raise InputError(f"a picture holds at most {MOST_WORDS} words")
    first, second = projection.pairs[0]
    with drawing([*words, first, second], title, output) as canvas:
        axes, rows = canvas.axes, range(len(words))
        axes.axvline(0, color="0.5", linewidth=0.8)
        [dots] = axes.plot(scores, rows, "o", color="C0", markersize=5, zorder=3)
        ends = scores
        if None not in intervals:
            lows, highs = zip(*intervals, strict=True)
            bars = axes.hlines(rows, lows, highs, color="C0", zorder=3)
            canvas.add_legend([(dots, "mean of the runs"), (bars, f"{CONFIDENCE:.0%} interval")])
            ends = lows + highs
        reach = PADDING * max(map(abs, ends)) or 1
        axes.set(xlim=(-reach, reach), ylim=(len(words), -1), yticks=[])
        axes.spines["left"].set_visible(False)

        # Annotations, since matplotlib rewrites the labels of ticks each time that it draws them.
        for row, word in enumerate(words):
            axes.axhline(row, color="0.92", linewidth=0.8, zorder=0)
            label = axes.annotate(
                "", (-reach, row), (-4, 0), textcoords="offset points", ha="right", va="center"
            )
            canvas.write(label, word)
        for x, side, name in [
            (0, "left", second),
            (0.5, "center", "cosine with the axis"),
            (1, "right", first),
        ]:
            label = axes.annotate(
                "", (x, 0), (0, -NAME_DROP), "axes fraction", "offset points", ha=side, va="top"
            )
            canvas.write(label, name, bold=side != "center")
        canvas.resize(WIDTH, ROW_HEIGHT * (len(words) + 1))
    return canvas.figure

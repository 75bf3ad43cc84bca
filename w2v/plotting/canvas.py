"""What all pictures share: their checks, texts, margins and files."""

import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from w2v.errors import SettingError
from w2v.extras import require_extra
from w2v.io.inputs import PathLike
from w2v.io.outputs import committing, format_suffix, open_output
from w2v.plotting.fonts import Fonts
from w2v.printable import printable

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.text import Text

FORMATS = (".png", ".svg", ".pdf")
POINTS_PER_INCH = 72  # all lengths here are in typographic points
MARGIN = 10
MEASURING_DPI = 4 * POINTS_PER_INCH  # fine enough that rounding to pixels does not change a label's size
PNG_DPI = 150


def check_plot(output: PathLike | None) -> None:
    require_extra("matplotlib", "plot", "a picture")
    if output is not None and format_suffix(output) not in FORMATS:
        raise SettingError(f"the picture's name must end in {', '.join(FORMATS)}")


class Canvas:
    """A figure with one pair of axes. `texts` is all that the user's words will put on it."""

    def __init__(self, texts: Iterable[str]) -> None:
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        self.fonts = Fonts(map(printable, texts))
        self.figure = Figure((1, 1), dpi=MEASURING_DPI)
        FigureCanvasAgg(self.figure)  # or each label would allocate a picture of its own to be measured in
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.axes.spines[["top", "right"]].set_visible(False)

    def write(self, text: "Text", words: str, *, bold: bool = False, italic: bool = False) -> "Text":
        """Makes `text` show these words literally, in a font that has them."""
        shown = printable(words)
        font = self.fonts.of(shown, bold=bold, italic=italic)
        font.set_size(text.get_fontsize())
        text.set(text=shown, fontproperties=font, parse_math=False, usetex=False)
        return text

    def add_legend(self, entries: Sequence[tuple["Artist", str]]) -> None:
        """Beside the axes, where it hides nothing."""
        handles, labels = zip(*entries, strict=True)
        legend = self.axes.legend(
            handles, ["label"] * len(labels), loc="upper left", bbox_to_anchor=(1, 1), frameon=False
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):
            self.write(text, label)

    def resize(self, width: float, height: float) -> None:
        """Gives the axes this size, and the figure as much more as the texts around them need."""
        self.figure.set_size_inches(width / POINTS_PER_INCH, height / POINTS_PER_INCH)
        # Unlike the box for a layout, this one holds the whole of a title that is wider than the axes.
        box = self.axes.get_tightbbox(for_layout_only=False)
        assert box is not None
        left, bottom, right, top = (edge * POINTS_PER_INCH / MEASURING_DPI for edge in box.extents)
        across, up = right - left + 2 * MARGIN, top - bottom + 2 * MARGIN
        self.figure.set_size_inches(across / POINTS_PER_INCH, up / POINTS_PER_INCH)
        self.axes.set_position(
            ((MARGIN - left) / across, (MARGIN - bottom) / up, width / across, height / up)
        )

    def save(self, output: PathLike) -> None:
        from matplotlib import rc_context

        # Labels stay text, which can be searched. Publishers refuse Type 3 fonts, but matplotlib embeds
        # only TrueType fonts as Type 42, and a fallback may be of another kind.
        pdf_fonts = 3 if self.fonts.fallbacks else 42
        picture = io.BytesIO()
        with rc_context({"svg.fonttype": "none", "pdf.fonttype": pdf_fonts}):
            self.figure.savefig(picture, format=format_suffix(output)[1:], dpi=PNG_DPI)
        with open_output(output) as stream:
            stream.write(picture.getvalue())


@contextmanager
def drawing(texts: Iterable[str], title: str | None, output: PathLike | None) -> Iterator[Canvas]:
    """A canvas with its title, which is saved when the block ends."""
    with committing([output]):
        canvas = Canvas([*texts, title or ""])
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")  # `Fonts` has said it once
            warnings.filterwarnings("ignore", "Matplotlib currently does not support")  # likewise
            if title:
                canvas.write(canvas.axes.set_title("title", pad=MARGIN), title)
            yield canvas
            if output is not None:
                canvas.save(output)

"""Draws the headline ratios: the rows of the table whose names are in bold."""

import re
from pathlib import Path

import click

from bench.measure import FILE

ROW = re.compile(
    r"^\| \*\*(.+?)\*\* \|.*?\|.*?\| (.+?) [\d,.]+ s, .*?\| ([\d.]+) \| ?(.*?) ?\|$", re.MULTILINE
)


@click.command()
@click.argument("page", type=FILE)
@click.argument("picture", type=click.Path(path_type=Path))
def chart(page: Path, picture: Path) -> None:
    """Draw PICTURE from the table in PAGE."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    names, peers, ratios, scores = zip(*ROW.findall(page.read_text("utf-8")), strict=True)
    figure = Figure((8.5, 0.36 * len(names) + 0.6), layout="constrained")
    axes = figure.add_subplot(xlabel="times faster than the peer, whole process on two cores")
    bars = axes.barh([name.replace("`", "") for name in names], list(map(float, ratios)), color="#3a6ea5")
    notes = [f"; {score.replace(', ', ' against ')}" if score else "" for score in scores]
    labels = [
        f"{float(ratio):.0f}× {peer}{note}" for ratio, peer, note in zip(ratios, peers, notes, strict=True)
    ]
    axes.bar_label(bars, labels, padding=4, fontsize=9)
    axes.invert_yaxis()
    axes.set_xlim(0, 1.9 * max(map(float, ratios)))
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "w2v"}):
        figure.savefig(picture, metadata={"Date": None, "Creator": None})

"""w2v plot"""

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, c_option, codec_options, vectors_options
from w2v.cli.queries import check_stdin
from w2v.io.columns import read_word_pairs
from w2v.io.outputs import committing

title_option = click.option("--title", metavar="TEXT", help="Write this above the picture.")


@click.command(cls=Command)
@c_option("output", "-o", type=PATH, required=True, help="The picture: a .png, .svg or .pdf.")
@click.option("--pairs", type=PATH, help="Draw an arrow for each pair of words in this file.")
@click.option(
    "--neighbours", type=click.IntRange(0), default=0, metavar="N", help="Add N neighbours of each word."
)
@title_option
@click.option("--map", "saved", type=PATH, help="Draw translations too, by this map from `w2v translate`.")
@click.option("--target", type=PATH, help="The target vectors of --map.")
@vectors_options
@click.argument("words", metavar="[WORD]...", nargs=-1)
@codec_options
def plot(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    words: tuple[str, ...],
    output: str,
    pairs: str | None,
    neighbours: int,
    title: str | None,
    saved: str | None,
    target: str | None,
    encoding: str,
    errors: str,
) -> None:
    """Draw words in two dimensions.

    \b
    Examples:
      w2v plot vectors.bin cat violin france --neighbours 8 -o picture.png
      w2v plot vectors.bin --pairs capitals.txt -o capitals.svg
      w2v plot en.bin one two three --map en-es.map --target es.bin -o numbers.png
    """
    if (saved is None) != (target is None):
        raise click.UsageError("--map and --target go together")
    check_stdin(vectors, pairs, target)

    from w2v.plotting import canvas, drawing
    from w2v.transform.translation.translator import Translator
    from w2v.vectors.vectors import load

    canvas.check_plot(output)
    with committing([output], [vectors, pairs, saved, target]):
        arrows = [] if pairs is None else read_word_pairs(pairs, encoding, errors)
        source = load(vectors, limit=limit, format=format)
        space = Translator.load(saved, source, load(target, limit=limit)) if saved and target else source
        drawing.plot(space, words, output, pairs=arrows, neighbours=neighbours, title=title)

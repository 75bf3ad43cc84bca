"""Options that several commands take."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from w2v.corpus.options import CorpusOptions
from w2v.vectors.formats.detect import READABLE

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# The library checks paths, so that Python callers get the same messages. This type only completes them.
PATH = click.Path(allow_dash=True, readable=False)


def combined(*decorators: Decorator) -> Decorator:
    def apply(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def c_option(name: str, *more: str, **attributes: Any) -> Decorator:
    """An option of the C tools, in their spelling and the usual one."""
    return click.option(f"--{name}", f"-{name}", *more, **attributes)


def _switch(value: str | bool) -> bool:
    try:
        return bool(int(value))
    except ValueError:
        raise ValueError(f"{value!r} is not 0 or 1") from None


def c_switch(name: str, **attributes: Any) -> Decorator:
    """A C option that takes 0 or 1. Without a value it means 1."""
    return c_option(name, type=_switch, is_flag=False, flag_value=True, metavar="[0|1]", **attributes)


codec_options = combined(
    click.option("--encoding", default=CorpusOptions.encoding, help="The encoding of the text."),
    click.option(
        "--errors",
        default=CorpusOptions.errors,
        help="What to do with bytes outside it: strict, replace, ignore, or surrogateescape to keep them.",
    ),
)

limit_option = click.option("--limit", type=int, metavar="N", help="Read only the first N words.")
vectors_options = combined(
    click.argument("vectors", type=PATH),
    limit_option,
    click.option(
        "--format", type=click.Choice(READABLE), help="The format to read, if the content leaves a doubt."
    ),
)
json_option = click.option("--json", "as_json", is_flag=True, help="Write JSON, one object to a line.")
top_option = click.option("--top", default=10, type=click.IntRange(1), metavar="N", help="Answers per query.")
among_option = click.option("--among", type=PATH, help="Offer only the words in this file, one to a line.")
method_option = click.option(
    "--method",
    type=click.Choice(["add", "mul"]),
    default="add",
    help="Add cosines, or multiply them (3CosMul).",
)
normalise_options = combined(
    click.option("--lowercase", is_flag=True, help="Lower-case the text."),
    click.option("--strip-punctuation", is_flag=True, help="Read punctuation, except _, as a space."),
)

corpus_options = combined(
    click.argument("corpus", nargs=-1, type=PATH),
    c_option("train", "more_corpus", type=PATH, multiple=True, help="The same as CORPUS."),
    normalise_options,
    codec_options,
    c_option("min-count", default=CorpusOptions.min_count, help="Leave out words that occur less often."),
    c_option("threads", type=int, show_default="the usable cores", help="Number of threads."),
    click.option("--temp-dir", type=PATH, show_default="TMPDIR", help="Where the parsed text is kept."),
    c_option("debug", default=2, help="0: silent; 1: a summary; 2: also progress."),
    click.option("-q", "--quiet", is_flag=True, help="The same as -debug 0."),
)


def take_level(options: dict[str, Any]) -> int:
    """Removes -debug and --quiet from a command's options, and returns what they come to."""
    return int(options.pop("debug") * (not options.pop("quiet")))


def take_paths(options: dict[str, Any]) -> list[str]:
    """Likewise for CORPUS and -train."""
    if not (paths := [*options.pop("more_corpus"), *options.pop("corpus")]):
        raise click.UsageError("name the text to read: files, folders, or - for stdin")
    return paths


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Without the options that the user left alone, so that the library decides those."""
    source = click.get_current_context().get_parameter_source
    return {
        name: value
        for name, value in options.items()
        if value is not None and source(name) != ParameterSource.DEFAULT
    }

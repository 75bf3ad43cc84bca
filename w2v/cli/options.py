"""Options that several commands take."""

from collections.abc import Callable
from typing import Any

import click

from w2v.corpus.options import CorpusOptions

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


def c_switch(name: str, **attributes: Any) -> Decorator:
    """A C option that takes 0 or 1. Without a value it means 1."""
    return c_option(name, type=click.BOOL, is_flag=False, flag_value=True, metavar="[0|1]", **attributes)


codec_options = combined(
    click.option("--encoding", default=CorpusOptions.encoding, help="The encoding of the text."),
    click.option(
        "--errors",
        default=CorpusOptions.errors,
        help="What to do with bytes outside it: strict, replace, ignore, or surrogateescape to keep them.",
    ),
)

corpus_options = combined(
    click.argument("corpus", nargs=-1, type=PATH),
    c_option("train", "more_corpus", type=PATH, multiple=True, help="The same as CORPUS."),
    click.option("--lowercase", is_flag=True, help="Lower-case the text."),
    click.option("--strip-punctuation", is_flag=True, help="Read punctuation, except _, as a space."),
    codec_options,
    c_option("min-count", default=CorpusOptions.min_count, help="Leave out words that occur less often."),
    c_option("threads", type=int, show_default="the usable cores", help="Number of threads."),
    click.option("--temp-dir", type=PATH, show_default="TMPDIR", help="Where the parsed text is kept."),
    c_option("debug", default=2, help="0: silent; 1: a summary; 2: also progress."),
    click.option("-q", "--quiet", is_flag=True, help="The same as -debug 0."),
)


def corpus_paths(corpus: tuple[str, ...], more_corpus: tuple[str, ...]) -> list[str]:
    if not (paths := [*more_corpus, *corpus]):
        raise click.UsageError("name the text to read: files, folders, or - for stdin")
    return paths


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Without the options left unset, so that the library's defaults apply."""
    return {name: value for name, value in options.items() if value is not None}

"""Options that several commands take."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from w2v.cli.declared import C_SWITCH, declared_option
from w2v.cli.declared import PATH as PATH
from w2v.cli.help import READING_VECTORS, Decorator, grouped
from w2v.cli.quiet import is_quiet
from w2v.corpus.options import CorpusOptions
from w2v.settings import READING, RUNNING, Declared, declarations
from w2v.vectors.formats.registry import READABLE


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
    """A C option that takes 0 or 1."""
    return c_option(name, **C_SWITCH, **attributes)


def setting_options(cls: type[Declared], *names: str) -> Decorator:
    """The options for a class's settings: those named, or all. Pass their values on through `given`."""
    declared = declarations(cls)
    chosen = [declared[name] for name in names or declared]
    return combined(*(declared_option(each) for each in chosen if not each.details.get("python_only")))


codec_options = setting_options(CorpusOptions, "encoding", "errors")

limit_option = grouped(
    READING_VECTORS,
    click.option("--limit", type=int, metavar="N", help="Read only the first N words of a vector file."),
)
format_option = grouped(
    READING_VECTORS,
    click.option(
        "--format",
        type=click.Choice(READABLE),
        help="Read the vectors as this format, if their content leaves a doubt.",
    ),
)
vectors_options = combined(click.argument("vectors", type=PATH), limit_option, format_option)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print the results as JSON, one object to a line."
)
top_option = click.option(
    "--top", default=10, type=click.IntRange(1), metavar="N", help="Give N answers to each query."
)
among_option = click.option(
    "--among", type=PATH, help="Answer only with the words in this file, one to a line."
)
method_option = click.option(
    "--method",
    type=click.Choice(["add", "mul"]),
    default="add",
    help="How an analogy combines its cosines: add them, or multiply them (3CosMul).",
)

# What a command that reads a corpus takes besides its settings; `take_paths` and `take_level` read them.
corpus_arguments = combined(
    click.argument("corpus", nargs=-1, type=PATH),
    grouped(
        READING,
        c_option(
            "train",
            "more_corpus",
            type=PATH,
            multiple=True,
            help="The C tools' way to name a CORPUS. It may be repeated.",
        ),
    ),
    grouped(
        RUNNING,
        c_option(
            "debug",
            default=2,
            metavar="N",
            help="How much to report: 0 as with --quiet, 1 a summary, 2 also progress.",
        ),
    ),
)


def take_level(options: dict[str, Any]) -> int:
    """Removes -debug from a command's options, and returns how much to report."""
    level: int = options.pop("debug")
    return 0 if is_quiet() else max(level, 0)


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

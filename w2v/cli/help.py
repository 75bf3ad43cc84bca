"""Headings in --help."""

from collections.abc import Callable
from typing import Any

import click

from w2v.corpus.options import TABLES
from w2v.settings import COMMON, MODEL, OUTPUTS, READING, RUNNING, VOCABULARY

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

READING_VECTORS = "Reading vectors"

# A command's own headings stand between these.
FIRST_HEADINGS = [COMMON, MODEL, VOCABULARY, OUTPUTS]
LAST_HEADINGS = [READING_VECTORS, READING, TABLES, RUNNING]


def grouped(heading: str, *options: Decorator) -> Decorator:
    """Adds options to a command, to be listed under this heading."""

    def apply(function: Any) -> Any:
        before = len(getattr(function, "__click_params__", ()))
        for option in reversed(options):
            function = option(function)
        for added in function.__click_params__[before:]:
            added.heading = heading
        return function

    return apply


def options_by_heading(command: click.Command) -> dict[str, list[click.Option]]:
    """A command's options, in the order of its help. Those without a heading are the common ones."""
    sections: dict[str, list[click.Option]] = {heading: [] for heading in FIRST_HEADINGS}
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            sections.setdefault(getattr(option, "heading", COMMON), []).append(option)
    for heading in LAST_HEADINGS:
        sections[heading] = sections.pop(heading, [])
    return {heading: options for heading, options in sections.items() if options}


def format_options(command: click.Command, context: click.Context, formatter: click.HelpFormatter) -> None:
    sections = options_by_heading(command)
    if help_option := command.get_help_option(context):
        sections.setdefault(RUNNING, []).append(help_option)
    for heading, options in sections.items():
        with formatter.section(heading):
            formatter.write_dl([record for option in options if (record := option.get_help_record(context))])

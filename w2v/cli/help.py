"""Headings in --help."""

from collections.abc import Callable
from typing import Any

import click

from w2v.settings import COMMON, MODEL, OUTPUTS, READING, RUNNING, VOCABULARY

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# A command's own headings stand between these.
FIRST_HEADINGS = [COMMON, MODEL, VOCABULARY, OUTPUTS]
LAST_HEADINGS = [READING, RUNNING]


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


def format_options(command: click.Command, context: click.Context, formatter: click.HelpFormatter) -> None:
    """Lists a command's options by heading. Those that have none are the common ones."""
    sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in FIRST_HEADINGS}
    help_option = command.get_help_option(context)
    for option in command.get_params(context):
        if isinstance(option, click.Option) and (record := option.get_help_record(context)):
            heading = RUNNING if option is help_option else getattr(option, "heading", COMMON)
            sections.setdefault(heading, []).append(record)
    for heading in LAST_HEADINGS:
        sections[heading] = sections.pop(heading, [])
    if len(sections[RUNNING]) == 1:  # --help needs no heading of its own
        sections[COMMON] += sections.pop(RUNNING)
    sections = {heading: records for heading, records in sections.items() if records}
    for heading, records in sections.items():
        with formatter.section(heading if len(sections) > 1 else "Options"):
            formatter.write_dl(records)

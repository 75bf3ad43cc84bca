"""The options in --help: their headings and defaults."""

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


def default_text(option: click.Option, context: click.Context) -> str:
    """What holds if the option is left out; empty if that goes without saying."""
    if isinstance(option.show_default, str) and option.name not in (context.default_map or {}):
        return option.show_default
    default = (context.default_map or {}).get(str(option.name), option.to_info_dict()["default"])
    if option.secondary_opts and option.show_default:
        return "on" if default else "off"
    if default in (None, ()) or option.is_flag or option.show_default is False:
        return ""
    return f"{default:g}" if isinstance(default, float | bool) else str(default)


def format_options(command: click.Command, context: click.Context, formatter: click.HelpFormatter) -> None:
    sections = options_by_heading(command)
    if help_option := command.get_help_option(context):
        sections.setdefault(RUNNING, []).append(help_option)
    for heading, options in sections.items():
        with formatter.section(heading):
            formatter.write_dl([_record(option, context) for option in options])


def _record(option: click.Option, context: click.Context) -> tuple[str, str]:
    """Click's own record puts a default in a second pair of brackets, and adds ranges such as x>=1."""
    spellings, _ = option.get_help_record(context) or ("", "")
    if option.required:
        return spellings, f"{option.help}  [required]"
    default = default_text(option, context)
    return spellings, f"{option.help}  [default: {default}]" if default else str(option.help)

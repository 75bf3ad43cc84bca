"""The `w2v` command itself, which loads only the subcommand that is asked for."""

from importlib import import_module
from typing import Any

import click

from w2v.cli.base import Program
from w2v.synonyms import FASTTEXT_COMMANDS

# What users type for a command: fastText's name for it, its name in Python, or a habit from other programs.
OTHER_NAMES = FASTTEXT_COMMANDS | {
    "nearest": "distance",
    "neighbours": "distance",
    "most-similar": "distance",
    "describe": "info",
    "cluster": "train --classes N",
    "debias": "bias --remove",
    "help": "--help",
    "version": "--version",
}


class Group(Program, click.Group):
    """`sections` lists the commands under each heading of --help.

    The command `compute-accuracy` is the function `compute_accuracy` in w2v/cli/compute_accuracy.py.
    """

    def __init__(self, *args: Any, sections: dict[str, list[str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sections = sections
        self.names = [name for names in sections.values() for name in names]

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if not args and not context.resilient_parsing:  # Click 8.1 would call this a success
            click.echo(context.get_help(), err=True)
            context.exit(2)
        return super().parse_args(context, args)

    def list_commands(self, context: click.Context) -> list[str]:
        return self.names

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        return _load(name) if name in self.names else None

    def resolve_command(
        self, context: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name not in self.names and not name.startswith("-") and not context.resilient_parsing:
            raise click.UsageError(f"there is no command {name!r}{self._advice(name)}", context)
        return super().resolve_command(context, args)

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.names))
        for heading, names in self.sections.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(width), _load(name).get_short_help_str(limit=200)) for name in names]
                )
        click.Command.format_options(self, context, formatter)

    def _advice(self, name: str) -> str:
        from difflib import get_close_matches

        if ours := OTHER_NAMES.get(name.replace("_", "-")):
            return f"; use `w2v {ours}`"
        if close := get_close_matches(name, self.names, n=1):
            return f"; did you mean {close[0]!r}?"
        return ""


def _load(name: str) -> click.Command:
    identifier = name.replace("-", "_")
    command: click.Command = getattr(import_module(f"w2v.cli.{identifier}"), identifier)
    return command

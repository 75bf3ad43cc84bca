import sys
from pathlib import Path
from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.output import write

BYTES = {"errors": "surrogateescape"}  # words pass through, whatever their encoding
PROSE = {"input_format": "text"}  # a corpus is never taken for a table or refused as binary


class ClassicCommand(Command):
    def __init__(self, *args: Any, defaults: dict[str, Any] | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings["default_map"] = BYTES | PROSE | (defaults or {})

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        if not args and not context.resilient_parsing:
            click.echo(context.get_help())
            context.exit()
        return super().parse_args(context, self._without_repeats(args))

    def _without_repeats(self, args: list[str]) -> list[str]:
        """Of a repeated -name value, the first counts."""
        names = {
            name for param in self.params for name in param.opts if f"-{name}" in param.opts and len(name) > 2
        }
        if args and args[-1] in names:
            fail(f"Argument missing for {args[-1]}", 1)
        kept: list[str] = []
        remaining = iter(args)
        for arg in remaining:
            if arg in names and arg in kept:
                next(remaining)
            else:
                kept.append(arg)
        return kept


def fail(message: str, status: int) -> None:
    write(f"{message}\n")
    sys.exit(status)


def require_file(path: str | None, message: str, status: int) -> None:
    if path not in (None, "-") and not Path(str(path)).exists():
        fail(message, status)

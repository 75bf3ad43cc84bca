"""The names of settings on the command line, for messages."""

import click

from w2v.synonyms import synonym


def as_option(name: str, value: object) -> str:
    """A setting as the running command spells it: min_count is --min-count, and thresholds is --threshold."""
    context = click.get_current_context(silent=True)
    return _spelled(context.command if context else None, name, value)


def refuse_synonym(context: click.Context, typed: str) -> None:
    """Answers an unknown option that gensim or fastText has, such as -dim, with ours."""
    command = context.command
    known = [str(param.name) for param in command.params]
    theirs = typed.lstrip("-").replace("-", "_")
    if ours := synonym(theirs, known, lambda name, value: _spelled(command, name, value)):
        raise click.UsageError(f"there is no option {typed}; use {ours}", context)


def _spelled(command: click.Command | None, name: str, value: object) -> str:
    flag = f"--{name.replace('_', '-')}"
    for param in command.params if command else ():
        if param.name == name and flag not in param.opts:
            if isinstance(param, click.Argument):
                return f"the argument {param.human_readable_name}"
            flag = max(param.opts, key=len)
    if value is False and not flag.startswith("--no-"):
        return f"--no-{flag.removeprefix('--')}"
    return flag if value is None or isinstance(value, bool) else f"{flag} {value}"

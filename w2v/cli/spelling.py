"""The names of settings on the command line, for messages."""

import click

from w2v.synonyms import synonym

# Options that users carry over from another command. Each has the advice for a command with a certain
# parameter; the first that fits is given.
OUTPUT_FORMAT = {"to": "--to", "output": "the suffix of -o, which gives the format"}
OUTPUT_FILE = {"as_json": "> FILE, since the results go to stdout"}
SIBLINGS = {
    "binary": OUTPUT_FORMAT,
    "format": OUTPUT_FORMAT,
    "to": OUTPUT_FORMAT,
    "o": OUTPUT_FILE,
    "output": OUTPUT_FILE,
    "neighbours": {"top": "--top"},
    "pool": {"like": "--method"},
}


def as_option(name: str, value: object) -> str:
    """A setting as the running command spells it: min_count is --min-count, and thresholds is --threshold."""
    context = click.get_current_context(silent=True)
    return _spelled(context.command if context else None, name, value)


def refuse_other_name(context: click.Context, typed: str) -> None:
    """Answers an unknown option that another command has, or gensim or fastText, with this command's."""
    if ours := _counterpart(context.command, typed.lstrip("-").replace("-", "_")):
        raise click.UsageError(f"there is no option {typed}; use {ours}", context)


def _counterpart(command: click.Command, name: str) -> str | None:
    known = {str(param.name) for param in command.params}
    if name in SIBLINGS:
        return next((advice for needed, advice in SIBLINGS[name].items() if needed in known), None)
    return synonym(name, known, lambda name, value: _spelled(command, name, value))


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

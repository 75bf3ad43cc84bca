"""--quiet, which every command takes, and the summaries that it silences."""

import click

QUIET_KEY = "w2v.quiet"


def is_quiet() -> bool:
    return bool(click.get_current_context().meta.get(QUIET_KEY))


def note(summary: str) -> None:
    """A line for the user that is neither a result nor a warning."""
    if not is_quiet():
        click.echo(summary, err=True)

"""w2v info"""

from dataclasses import asdict

import click

from w2v.cli.base import Command
from w2v.cli.options import json_option, vectors_options
from w2v.cli.output import write_json, write_rows


@click.command(cls=Command)
@vectors_options
@json_option
def info(*, vectors: str, limit: int | None, format: str | None, as_json: bool) -> None:
    """Check a vector file, and describe it.

    All of it is read, and damage anywhere is an error.

    \b
    Example:
      w2v info vectors.bin
    """
    from w2v.vectors.describe import describe

    facts = asdict(describe(vectors, limit=limit, format=format))
    if as_json:
        write_json([facts])
    else:
        shown = {
            name: f"{value:.6g}" if isinstance(value, float) else str(value) for name, value in facts.items()
        }
        write_rows([(name.replace("_", " "), value) for name, value in shown.items()])

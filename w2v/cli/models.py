"""What the commands that learn vectors share."""

from collections.abc import Callable
from typing import Any

import click

from w2v.cli.help import grouped
from w2v.cli.options import PATH, c_option, c_switch, combined, given, take_level, take_paths
from w2v.cli.progress import Reporter
from w2v.settings import OUTPUTS

output_options = combined(
    c_option(
        "output", "-o", type=PATH, help="The file for the vectors; - is stdout. A .gz name is compressed."
    ),
    grouped(
        OUTPUTS,
        c_switch(
            "binary", show_default="1 for a .bin name", help="Write the vectors in binary, not as text."
        ),
    ),
)
save_vocab_option = grouped(
    OUTPUTS, c_option("save-vocab", type=PATH, help="Write the words and their counts.")
)


def vector_format(binary: bool | None, text_format: str = "text") -> str | None:
    return {None: None, True: "binary", False: text_format}[binary]


def run_model(learn: Callable[..., object], options: dict[str, Any], unit: str = "words") -> None:
    if options["output"] is None:
        raise click.UsageError("name a file for the vectors with -o")
    with Reporter(take_level(options), unit) as progress:
        paths, format = take_paths(options), vector_format(options.pop("binary"))
        learn(paths, format=format, progress=progress, **given(options))

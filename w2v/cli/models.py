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
        "output",
        "-o",
        type=PATH,
        help="Write the vectors to this file, or to stdout for -. "
        "Its suffix gives the format, as in `w2v convert`.",
    ),
    grouped(
        OUTPUTS,
        c_switch(
            "binary",
            show_default="by the suffix",
            help="Write word2vec's binary (1) or text format (0), whatever the suffix.",
        ),
    ),
)
save_vocab_option = grouped(
    OUTPUTS, c_option("save-vocab", type=PATH, help="Write the words and their counts.")
)


def vector_format(binary: bool | None, text_format: str = "text") -> str | None:
    return {None: None, True: "binary", False: text_format}[binary]


def run_model(learn: Callable[..., object], options: dict[str, Any], unit: str = "words") -> None:
    if not any(map(options.get, ("output", "save_model", "save_documents"))):
        raise click.UsageError("name a file for the vectors with -o")
    with Reporter(take_level(options), unit) as progress:
        paths, format = take_paths(options), vector_format(options.pop("binary"))
        learn(paths, format=format, progress=progress, **given(options))

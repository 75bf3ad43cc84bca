"""What the commands that learn vectors share."""

import re
from collections.abc import Callable
from typing import Any

import click

from w2v.cli.options import PATH, c_option, c_switch, combined, given, take_level, take_paths
from w2v.cli.progress import Reporter
from w2v.models.settings import ModelOptions


def _bytes(text: str) -> int:
    if not (size := re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(?:([MG])B?)?", text.upper())):
        raise ValueError(f"{text!r} is not a size such as 500M or 4G")
    return int(float(size[1]) * (1 << (20 if size[2] == "M" else 30)))


model_options = combined(
    c_option("output", "-o", type=PATH, help="Where the vectors go; - is stdout. A .gz name is compressed."),
    c_switch("binary", show_default="1 for a .bin name", help="Write binary, not text."),
    c_option("size", default=ModelOptions.size, help="Numbers per vector."),
    click.option("--seed", default=ModelOptions.seed, help="With one thread, a seed repeats byte for byte."),
    click.option("--max-vocab", type=int, metavar="N", help="Keep only the N most frequent words."),
    c_option("save-vocab", type=PATH, help="Write the words and their counts."),
)
memory_option = c_option(
    "memory",
    type=_bytes,
    metavar="SIZE",
    show_default="1G",
    help="For counting pairs; the rest goes to disk.",
)


def vector_format(binary: bool | None, text_format: str = "text") -> str | None:
    return {None: None, True: "binary", False: text_format}[binary]


def run_model(learn: Callable[..., object], options: dict[str, Any], unit: str = "words") -> None:
    if options["output"] is None:
        raise click.UsageError("name a file for the vectors with -o")
    with Reporter(take_level(options), unit) as progress:
        paths, format = take_paths(options), vector_format(options.pop("binary"))
        learn(paths, format=format, progress=progress, **given(options))

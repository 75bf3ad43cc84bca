import re
from pathlib import Path

import click
import pytest

from helpers import ROOT, shell
from w2v.cli import main

MANUAL = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))


@pytest.mark.parametrize("command", main.commands.values(), ids=main.commands)
def test_every_command_and_option_is_documented(command):
    assert f"w2v {command.name}" in MANUAL
    options = [param.opts for param in command.params if isinstance(param, click.Option)]
    assert [
        names for names in options if not any(re.search(rf"[` ]{name}[` ]", MANUAL) for name in names)
    ] == []


@pytest.mark.parametrize(("number", "result", "digits"), [(0, "related.tsv", 2), (1, "similar.tsv", 1)])
def test_the_recipes(number, result, digits):
    recipe = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"), re.DOTALL)[number]
    shell(f"set -eo pipefail\n{recipe}")
    rows = [line.split("\t") for line in Path(result).read_text().splitlines()]
    assert len(rows) >= 3000
    assert sum(query[:digits] == word[:digits] for query, word, _ in rows) > 0.95 * len(rows)

import lzma
import os
import re
from pathlib import Path

import click
import pytest

from helpers import ROOT, SAMPLE, shell, write
from w2v.cli import main

MANUAL = "".join(path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md"))


@pytest.mark.parametrize("command", [main.get_command(None, name) for name in main.names], ids=main.names)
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


def test_the_readme():
    readme = (ROOT / "README.md").read_text("utf-8")
    setting_up, *blocks = re.findall(r"```sh\n(.*?)```", readme, re.DOTALL)
    assert all(
        os.access(ROOT / script, os.X_OK) for script in re.findall(r"^scripts/\w+", setting_up, re.MULTILINE)
    )
    write("corpus.txt", lzma.decompress(SAMPLE.read_bytes()))
    result = shell("set -eo pipefail\n" + "".join(blocks))
    assert result.stdout.count("france\t") >= 10
    assert "Total accuracy" in result.stdout
    assert Path("capitals.png").read_bytes().startswith(b"\x89PNG")
    [program] = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)
    exec(program, names := {})
    assert len(names["vectors"]) > 10_000


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text("utf-8")):
            target = page.parent / (path or page.name)
            assert target.exists(), (page, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings], (
                    page,
                    anchor,
                )

"""docs/commands.md, which scripts/generate-reference writes."""

import re
import runpy

import click
import pytest

from helpers import ROOT
from w2v.cli import main

PAGE = (ROOT / "docs" / "commands.md").read_text("utf-8")


def section(title):
    return PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def test_the_reference_is_current():
    current = runpy.run_path(str(ROOT / "scripts" / "generate-reference"))["reference"]()
    assert current.splitlines() == PAGE.splitlines(), "run `.venv/bin/python scripts/generate-reference`"


@pytest.mark.parametrize("name", main.names)
def test_each_option_has_a_row_under_its_command_or_among_the_shared_ones(name):
    def rows(text):
        return set(re.findall(r"^\| `(--[\w-]+)", text, re.MULTILINE))

    own = section(f"w2v {name}")
    borrowed = set(re.findall(r"`(--[\w-]+)`", own.partition("these shared options:")[2]))
    assert borrowed <= rows(section("Shared options"))
    options = [param for param in main.get_command(None, name).params if isinstance(param, click.Option)]
    assert [each.name for each in options if not (each.hidden or (rows(own) | borrowed) & {*each.opts})] == []

import lzma
import os
import re
from pathlib import Path

import click
import pytest

from helpers import ROOT, SAMPLE, shell, write
from w2v.cli import main

COMMANDS = {name: main.get_command(None, name) for name in main.names}
PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "docs").glob("*.md")}
GENERAL_PAGES = ("conventions.md", "input.md")  # what they describe holds for every command that has it
OTHER_PAGES = ("architecture.md", "migrating.md", "performance.md", "recipes.md")  # no reference


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).strip().replace(" ", "-")


def sections_of(page):
    return re.split(r"^(?=## )", PAGES[page], flags=re.MULTILINE)


def reference_for(name):
    """The sections about a command, and those that they link to.

    A section is about the commands that it names or, if it names none, those of the section before it.
    """
    found = [PAGES[page] for page in GENERAL_PAGES if page in PAGES]
    for page in PAGES.keys() - {*GENERAL_PAGES, *OTHER_PAGES}:
        subjects = []
        for section in sections_of(page):
            subjects = re.findall(rf"w2v ({'|'.join(COMMANDS)})\b", section) or subjects
            if name in subjects:
                found += [section, *linked_from(section, page)]
    return "".join(found)


def linked_from(section, page):
    for path, anchor in re.findall(r"\]\(([\w.]*)#([\w-]+)\)", section):
        if (target := path or page) not in OTHER_PAGES:
            yield from (each for each in sections_of(target) if anchor_of(each.partition("\n")[0]) == anchor)


def spellings_of(command):
    return [
        [*param.opts, *param.secondary_opts] for param in command.params if isinstance(param, click.Option)
    ]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_is_documented_under_its_command(name):
    reference = reference_for(name)
    assert f"w2v {name}" in reference
    documented = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", reference))
    assert [names[0] for names in spellings_of(COMMANDS[name]) if documented.isdisjoint(names)] == []


def test_another_commands_section_does_not_count():
    assert "--x-max" in reference_for("glove")
    assert "--x-max" not in reference_for("plot")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_examples_use_only_options_that_the_command_has(name):
    command = COMMANDS[name]
    text = "".join([(ROOT / "README.md").read_text("utf-8"), command.help, *PAGES.values()]).replace(
        "\\\n", ""
    )
    examples = " ".join(re.findall(rf"w2v {name}( [^\n`|;#'\"]*)", text))
    known = {"--help", *(spelling for names in spellings_of(command) for spelling in names)}
    assert set(re.findall(r"(?<= )--?[a-z][\w-]*", examples)) - known == set()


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
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                assert anchor in map(anchor_of, headings), (page, anchor)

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
OTHER_PAGES = ("architecture.md", "migrating.md", "performance.md")  # a mention there explains nothing


def reference_for(name):
    """The sections about a command: those that name it, and those after them that name no command."""
    found = [PAGES[page] for page in GENERAL_PAGES if page in PAGES]
    for page in PAGES.keys() - {*GENERAL_PAGES, *OTHER_PAGES}:
        subjects = []
        for section in re.split(r"^(?=## )", PAGES[page], flags=re.MULTILINE):
            subjects = re.findall(rf"w2v ({'|'.join(COMMANDS)})\b", section) or subjects
            if name in subjects:
                found.append(section)
    return "".join(found)


def options_of(name):
    """Each option's spellings and help. Commands that agree on both share the option."""
    options = [param for param in COMMANDS[name].params if isinstance(param, click.Option)]
    return {((*option.opts, *option.secondary_opts), option.help) for option in options}


def documented_options(name):
    mentioned = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", reference_for(name)))
    return {(spellings, help) for spellings, help in options_of(name) if mentioned.intersection(spellings)}


def test_each_option_is_documented_under_a_command_that_has_it():
    assert [name for name in COMMANDS if f"w2v {name}" not in reference_for(name)] == []
    documented = set().union(*map(documented_options, COMMANDS))
    missing = [
        f"{name} {spellings[0]}" for name in COMMANDS for spellings, _ in options_of(name) - documented
    ]
    assert not missing, missing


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
    known = {"--help", *(spelling for spellings, _ in options_of(name) for spelling in spellings)}
    assert set(re.findall(r"(?<= )--?[a-z][\w-]*", examples)) - known == set()


@pytest.mark.parametrize(
    ("page", "result", "digits"), [("recommending.md", "related.tsv", 2), ("recipes.md", "similar.tsv", 1)]
)
def test_the_recipes(page, result, digits):
    recipe = re.findall(r"```sh\n(.*?)```", PAGES[page], re.DOTALL)[0]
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
                assert anchor in [
                    re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings
                ], (page, anchor)

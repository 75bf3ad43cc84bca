"""The manual's links and options. test_docs_examples.py runs its examples."""

import re

import click
import pytest

from helpers import ROOT
from w2v.cli import main

PAGES = {
    path: path.read_text("utf-8")
    for path in [*ROOT.glob("*.md"), ROOT / "data/README.md", *(ROOT / "docs").rglob("*.md")]
}
LINK = re.compile(r"\]\(([^):#]*)#?([^):]*)\)")  # the path and the anchor; a colon would make it a URL


def anchors(page):
    prose = re.sub(r"```.*?```", "", PAGES[page], flags=re.DOTALL)  # a comment in code is no heading
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(target, anchor):
    return not target.exists() or (anchor != "" and anchor not in anchors(target.resolve()))


def test_every_link_leads_somewhere():
    broken = [
        (page.name, path, anchor)
        for page, text in PAGES.items()
        for path, anchor in LINK.findall(text)
        if is_broken(page.parent / (path or page.name), anchor)
    ]
    assert broken == []


def test_the_pages_that_the_code_names_exist():
    sources = [path for folder in ("w2v", "scripts") for path in (ROOT / folder).rglob("*.py*")]
    named = [
        (source.name, path, anchor)
        for source in sources
        if source.suffix in (".py", ".pyx")
        for path, anchor in re.findall(r"(docs/[\w/-]+\.md)#?([\w-]*)", source.read_text("utf-8"))
    ]
    assert named
    assert [(source, path) for source, path, anchor in named if is_broken(ROOT / path, anchor)] == []


def test_the_readme_links_to_every_page():
    linked = {ROOT / path for path, _ in LINK.findall(PAGES[ROOT / "README.md"])}
    assert set((ROOT / "docs").rglob("*.md")) - linked == set()


def spellings(name):
    options = [param for param in main.get_command(None, name).params if isinstance(param, click.Option)]
    return {
        "--help",
        *(spelling for option in options for spelling in (*option.opts, *option.secondary_opts)),
    }


@pytest.mark.parametrize("name", main.names)
def test_the_examples_use_only_options_that_the_command_has(name):
    text = "".join([main.get_command(None, name).help, *PAGES.values()]).replace("\\\n", "")
    examples = " ".join(re.findall(rf"w2v {name}( [^\n`|;#'\"]*)", text))
    assert set(re.findall(r"(?<= )--?[a-z][\w-]*", examples)) - spellings(name) == set()


def test_the_prose_names_only_options_that_exist():
    known = set().union(*map(spellings, main.names))
    named = {option for text in PAGES.values() for option in re.findall(r"`(--[a-z][\w-]*)[` ]", text)}
    assert named - known == set()

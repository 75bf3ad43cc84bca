"""--help, and what a wrong name is answered with."""

import re
import sys

import click
import pytest

from helpers import shell
from w2v.cli import main

COMMANDS = {name: main.get_command(None, name) for name in main.names}


def sections_of(command):
    """The first word of each entry under each heading."""
    text = command.get_help(click.Context(command))
    sections = re.findall(r"^(\w[^\n:]*):\n((?:  .*\n?)+)", text, re.MULTILINE)
    return {heading: re.findall(r"^  ([^ ,]+)", body, re.MULTILINE) for heading, body in sections}


def test_the_commands_are_grouped():
    sections = sections_of(main)
    assert sections["Learn vectors from text"][0] == "train"
    assert "similarity" in sections["Evaluate vectors"]


def test_the_common_options_come_first():
    sections = sections_of(COMMANDS["train"])
    assert next(iter(sections)) == "Common options"
    assert {"--preset", "--skipgram", "-size"} <= set(sections["Common options"])
    assert "--buckets" in sections["Subwords"]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_is_listed_once_with_a_sentence(name):
    command = COMMANDS[name]
    options = [param for param in command.params if isinstance(param, click.Option) and not param.hidden]
    assert sum(map(len, sections_of(command).values())) == len(options) + 1  # and --help
    assert [option.name for option in options if not re.fullmatch(r"[^a-z].*\.", option.help or "")] == []


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("w2v train text -o v -dim 8", "use --size"),
        ("w2v train text -o v -lr 0.1", "use --alpha"),
        ("w2v train text -o v --vector-size=8", "use --size"),
        ("w2v train -input text -o v", "use the argument CORPUS"),
        ("w2v glove text -o v -ws 3", "use --window"),
        ("word2vec -train text -minCount 3", "use --min-count"),
        ("w2v phrases text --scoring npmi --threshold 2", "--threshold must be"),
        ("w2v skipgram -input text", "use `w2v train --skipgram --subwords`"),
        ("w2v convert v w --binary 1", "use --to"),
        ("w2v train text -o v --format npy", "use the suffix of -o"),
        ("w2v distance v cat -o answers", "use > FILE"),
        ("w2v search v text --pool mean", "use --method"),
        ("w2v most_similar v cat", "use `w2v distance`"),
        ("w2v help", "use `w2v --help`"),
        ("w2v", "Usage: w2v"),
        ("w2v trian", "did you mean 'train'"),
    ],
)
def test_a_wrong_name_gets_ours(line, message):
    assert message in shell(line, status=2).stderr


def test_no_help_imports_numpy():
    imports = shell(f"{sys.executable} -X importtime -m w2v --help").stderr  # this loads every command
    assert "w2v.settings" in imports
    assert "numpy" not in imports

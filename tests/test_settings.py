"""A declaration gives a setting its checks and its option."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np
import pytest
from click.testing import CliRunner

import w2v
from w2v.cli.options import given, setting_options
from w2v.io.inputs import PathLike
from w2v.settings import Declared, build, checked, inherited_names, recorded_names, setting, split


@dataclass(frozen=True, kw_only=True)
class Trial(Declared):
    size: int = setting(3, "A whole number.", low=1, high=9, c_name="dimensions", inherited=True)
    alpha: float | None = setting(None, "A number, or none.", high=1.0)
    shape: str = setting("round", "A choice.", choices=("round", "flat"))
    hs: bool = setting(False, "A switch of the C tools.", c_name="hs")
    subwords: bool = setting(False, "A switch with an opposite.", negatable=True)
    eos: bool = setting(True, "A switch that is on.")
    min_n: int = setting(2, "It depends on a switch.", needs="subwords")
    words: Collection[str] = setting((), "Words.")
    rates: Sequence[float] = setting((), "Numbers.", flag="--rate")
    fields: Sequence[str] = setting((), "Names.", flag="--field")
    folder: PathLike | None = setting(None, "A path.", recorded=False)
    wait: float = setting(60.0, "A time.", unit="seconds")
    memory: int = setting(0, "A size.", unit="bytes")
    secret: bool = setting(False, "Not an option.", python_only=True)


@dataclass(frozen=True, kw_only=True)
class Other(Declared):
    seed: int = setting(1, "A setting of another class.")


def parse(arguments):
    """The keywords that a command line comes to, or else its error."""
    keywords = []
    command = click.command()(setting_options(Trial)(lambda **options: keywords.append(given(options))))
    result = CliRunner().invoke(command, arguments)
    return keywords[0] if keywords else result.output


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"size": 0}, "size must be a whole number from 1 to 9, not 0"),
        ({"size": 2.5}, "size must be a whole number"),
        ({"size": "3"}, "size must be a whole number"),
        ({"size": None}, "size must be a whole number"),
        ({"alpha": float("nan")}, "alpha must be a number from 0.0 to 1.0"),
        ({"wait": float("inf")}, "wait must be a number of at least 0"),
        ({"shape": "odd"}, "shape must be one of round, flat, not 'odd'"),
        ({"hs": "no"}, "hs must be True or False"),
        ({"hs": np.ones(2)}, "hs must be True or False"),
        ({"min_n": 4}, "min_n needs subwords"),
        ({"words": "abc"}, "words must be a list of words"),
        ({"words": Path("list.txt")}, "words must be a list of words"),
        ({"words": [7]}, "words takes text, not 7"),
        ({"rates": "0.5"}, "rates must be a number"),
        ({"rates": [0.5, -1]}, "rates must be a number of at least 0"),
        ({"folder": 3}, "folder must be a path"),
        ({"vector_size": 5}, "there is no setting vector_size; use size=$"),
        ({"lr": 0.1}, "use alpha=$"),
        ({"corpus_file": "text"}, "use corpus=$"),
        ({"min_alpha": 0.1}, "leave it out"),
        ({"shap": "flat"}, r"did you mean shape=\?"),
        ({"ws": 5}, "there is no setting ws$"),  # this class has no window to offer
    ],
)
def test_a_bad_keyword_is_named(keywords, message):
    with pytest.raises(w2v.SettingError, match=message):
        build(Trial, keywords)


def test_values_become_plain_and_immutable():
    words = ["a", "b"]
    trial = Trial(size=np.int8(4), alpha=1, hs=1, words=words, rates=np.float32([0.5]))
    words.clear()
    assert (
        repr((trial.size, trial.alpha, trial.hs, trial.words, trial.rates))
        == "(4, 1.0, True, ('a', 'b'), (0.5,))"
    )
    assert checked({"rates": 0.5, "fields": "text"}, Trial) == {"rates": (0.5,), "fields": ("text",)}
    assert checked({"words": iter("pqrs")}, Trial) == {"words": ("p", "q", "r", "s")}


def test_keywords_are_shared_out_without_defaults():
    assert split(Other, {"seed": 7, "size": 2}, Trial) == (Other(seed=7), {"size": 2})


def test_what_a_continued_or_resumed_run_keeps():
    assert inherited_names(Trial) == ["size"]
    assert "size" in recorded_names(Trial)
    assert "folder" not in recorded_names(Trial)


@pytest.mark.parametrize(
    ("arguments", "keywords"),
    [
        ("", {}),
        ("--size 3 --alpha 0.5 --shape flat", {"size": 3, "alpha": 0.5, "shape": "flat"}),
        ("-dimensions 4", {"size": 4}),
        ("--hs --no-subwords --no-eos", {"hs": True, "subwords": False, "eos": False}),
        ("-hs 0 --subwords --min-n 1", {"hs": False, "subwords": True, "min_n": 1}),
        ("--rate 2 --rate 1 --words list.txt", {"rates": (2.0, 1.0), "words": "list.txt"}),
        ("--field title --field body", {"fields": ("title", "body")}),
        ("--wait 90s --memory 1.5G", {"wait": 90, "memory": 3 << 29}),
        ("--wait 2 --memory 500mb", {"wait": 120, "memory": 500 << 20}),
    ],
)
def test_the_options_give_only_what_was_typed(arguments, keywords):
    assert parse(arguments) == keywords


@pytest.mark.parametrize("arguments", ["--secret", "--wait soon", "--memory lots", "-hs yes", "--shape odd"])
def test_an_option_is_refused(arguments):
    assert arguments.split()[-1] in parse(arguments)

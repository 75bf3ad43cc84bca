"""The public names, as Python, editors and mypy see them."""

import ast
import re
import subprocess
import sys

import pytest

import w2v
from helpers import ROOT, topic_lines, write
from w2v.cli import main
from w2v.settings import inherited_names


def test_dir_lists_every_public_name_and_each_exists():
    assert {"train", "glove", "load", "Vectors", "Settings", "SettingError", "events"} <= set(dir(w2v))
    assert [name for name in dir(w2v) if not hasattr(w2v, name)] == []
    with pytest.raises(AttributeError, match=r"use w2v\.train"):
        _ = w2v.Word2Vec


@pytest.mark.posix("the tools for development are not installed under Wine")
def test_the_stub_is_current():
    result = subprocess.run(
        [sys.executable, ROOT / "scripts/generate-stub", "--check"], capture_output=True, text=True
    )
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.posix("the tools for development are not installed under Wine")
def test_mypy_sees_the_keywords():
    program = write(
        "program.py",
        """import w2v
w2v.train("text", size=8, keep_words=iter("ab"), resume=False).nearest("a")
w2v.train("text", size="8")
w2v.glove("text", x_max=2.5)
w2v.glove("text", skipgram=True)
w2v.no_such_name
""",
    ).resolve()
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--follow-imports=silent",
        f"--cache-dir={ROOT}/.mypy_cache/api",
        program,
    ]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in printed.splitlines() if ": error:" in line] == ["3", "5", "6"]


@pytest.mark.parametrize(
    ("function", "keywords", "ours"),
    [
        ("train", {"vector_size": 8}, "size="),
        ("train", {"sg": 1}, "skipgram=True"),
        ("train", {"workers": 2}, "threads="),
        ("train", {"minCount": 2}, "min_count="),
        ("glove", {"dim": 8}, "size="),
        ("lsa", {"num_topics": 8}, "size="),
        ("find_phrases", {"threshold": 10}, "thresholds="),
    ],
)
def test_another_tools_keyword_gets_ours(function, keywords, ours):
    with pytest.raises(w2v.SettingError, match=f"; use {ours}$"):
        getattr(w2v, function)("missing.txt", **keywords)


def test_an_error_names_the_python_argument():
    with pytest.raises(w2v.SettingError, match=r"^min_count must be"):
        w2v.train("missing.txt", min_count=-1)


def test_an_iterator_of_words_to_keep_is_not_used_up():
    lines = [*topic_lines(lines=50), list("pqrst")]
    vectors = w2v.train(lines, size=4, sample=0, epochs=1, keep_words=iter("pqrs"))
    assert [word for word in "pqrst" if word in vectors] == list("pqrs")


def test_a_continued_model_keeps_its_shape_but_not_its_schedule():
    inherited = set(inherited_names(w2v.Settings))
    assert {"size", "skipgram", "window", "subwords", "buckets", "lowercase"} <= inherited
    assert inherited.isdisjoint({"alpha", "epochs", "min_count", "threads"})


def texts_in(path):
    """Its strings, but for docstrings and declarations, whose help only the command line shows."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    exempt = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("setting", "computed_setting"):
            exempt.update(ast.walk(node))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in exempt:
            yield node.lineno, re.sub(r"`w2v [^`]*`?", "", node.value)  # a whole command suits any reader


def test_the_library_spells_no_option_itself():
    """`w2v.errors.option` does, as the argument in Python and as the option in a shell."""
    options = {
        name
        for command in main.names
        for param in main.get_command(None, command).params
        for name in param.opts
    }
    library = [path for path in (ROOT / "w2v").rglob("*.py") if "cli" not in path.relative_to(ROOT).parts]
    found = [
        f"{path.relative_to(ROOT)}:{line} {name}"
        for path in library
        if path.name != "synonyms.py"
        for line, text in texts_in(path)
        for name in re.findall(r"(?<![\w-])--?[a-z][\w-]+", text)
        if name in options
    ]
    assert not found, "\n".join(found)

"""Imports run one way."""

import ast
import re
from graphlib import TopologicalSorter

import pytest

import w2v
from helpers import ROOT

# A package imports only from earlier rows, and from the base, which is all that is not listed.
LAYERS = [
    ["corpus", "vectors"],
    ["phrases"],
    ["transform"],
    ["evaluate"],
    ["plotting", "engine"],
    ["models"],
    ["cli"],
    ["__main__", "__init__"],
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS, 1) for name in names}
SOURCES = [path for path in (ROOT / "w2v").rglob("*.p*") if path.suffix in (".py", ".pyi", ".pyx", ".pxd")]
CYTHON_IMPORT = re.compile(
    r"(?:^|[:;])[ \t]*((?:from [\w.]+ )?c?import (?:\([^)]*\)|(?:[\w.,* ]|\\\n)+))", re.MULTILINE
)
CYTHON_CALL = re.compile(r"\b(?:import_module|__import__)\([^()]*\)")


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


MODULES = {module_of(path).removesuffix(".__init__") for path in SOURCES}


def as_python(cython):
    """Only the imports, which Python can parse once `cimport` is `import`."""
    code = re.sub(r'""".*?"""|#[^\n]*', "", cython, flags=re.DOTALL)
    return re.sub(
        r"\bcimport\b", "import", "\n".join(CYTHON_IMPORT.findall(code) + CYTHON_CALL.findall(code))
    )


def imported_by(code, module):
    """The modules that this code imports, wherever it does. A computed name ends in `*`."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Import():
                yield from (alias.name for alias in node.names)
            case ast.ImportFrom():
                parents = module.split(".")[: -node.level] if node.level else []
                package = ".".join(filter(None, [*parents, node.module]))
                yield from (home_of(package, alias.name) for alias in node.names)
            case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called), args=[name, *_]):
                if called in ("import_module", "__import__"):
                    yield named_by(name, package=module.rpartition(".")[0])


def home_of(package, name):
    if f"{package}.{name}" in MODULES:
        return f"{package}.{name}"
    return w2v._HOMES.get(name, package) if package == "w2v" else package


def named_by(argument, package):
    match argument:
        case ast.Constant():
            return argument.value
        case ast.JoinedStr(values=[ast.Constant(value=start), *_]):
            return f"{start}*"
        case ast.JoinedStr(values=[ast.FormattedValue(value=ast.Name(id="__package__")), *_]):
            return f"{package}.*"
    return "*"


def imports_of(path):
    code = path.read_text("utf-8")
    return imported_by(as_python(code) if path.suffix in (".pyx", ".pxd") else code, module_of(path))


IMPORTS = {(module_of(path), target) for path in SOURCES for target in imports_of(path)}
OWN = {(source, target) for source, target in IMPORTS if target.startswith("w2v.")}


def is_allowed(source, target):
    importer, imported = source.split(".")[1], target.split(".")[1]
    return importer == imported or imported not in HEIGHTS or HEIGHTS.get(importer, 0) > HEIGHTS[imported]


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("import os, w2v.cli.base as base", "w2v.cli.base"),
        ("from w2v import errors, cli", "w2v.cli"),
        ("from w2v import train", "w2v.models.word2vec.train"),
        ("from w2v.cli import (\n    base,\n)", "w2v.cli.base"),
        ("from ..cli.base import Command", "w2v.cli.base"),
        ("from .. import cli", "w2v.cli"),
        ("def later():\n    if True: import w2v.cli", "w2v.cli"),
        ("importlib.import_module('w2v.cli')", "w2v.cli"),
        ("import_module(f'w2v.cli.{name}')", "w2v.cli.*"),
        ("__import__('w2v.cli')", "w2v.cli"),
    ],
)
def test_every_form_of_import_is_seen(code, target):
    cython = "cdef int count = 0\n" + re.sub(r"\bimport ", "cimport ", code)
    assert target in imported_by(code, "w2v.io.example")
    assert target in imported_by(as_python(cython), "w2v.io.example")
    assert not is_allowed("w2v.io.example", target)


def test_a_package_imports_only_from_itself_and_from_below():
    assert ("w2v.cli.train", "w2v.cli.base") in OWN
    assert sorted(pair for pair in OWN if not is_allowed(*pair)) == []


def test_no_module_gets_round_the_layers_by_a_computed_name_or_the_public_api():
    computed = {source for source, target in IMPORTS if target in ("*", "w2v.*")}
    assert computed <= {"w2v.__init__"}
    assert {source for source, target in IMPORTS if target == "w2v"} <= {
        "w2v.cli.__init__"
    }  # for the version


def test_no_module_imports_itself_in_a_circle():
    graph = TopologicalSorter()
    for source, target in OWN:
        graph.add(source, target)
    graph.prepare()  # raises CycleError
    assert "w2v.errors" in graph.get_ready()


def test_only_the_command_line_uses_click_and_tqdm():
    users = {source.split(".")[1] for source, target in IMPORTS if target.split(".")[0] in ("click", "tqdm")}
    assert users == {"cli"}

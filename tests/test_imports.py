"""Imports run one way."""

import re
from graphlib import TopologicalSorter

from helpers import ROOT

LAYERS = [
    ["corpus", "vectors"],
    ["phrases", "evaluate", "transform"],
    ["plotting", "engine", "models"],
    ["cli"],
    ["__main__", "__init__"],
]
HEIGHTS = {name: height for height, names in enumerate(LAYERS, 1) for name in names}  # the rest is 0
SOURCES = [path for path in (ROOT / "w2v").rglob("*.p*") if path.suffix in (".py", ".pyx", ".pxd")]
IMPORTS = [
    (".".join(path.relative_to(ROOT).with_suffix("").parts), target)
    for path in SOURCES
    for target in re.findall(r"^ *(?:from|c?import) ([\w.]+)", path.read_text("utf-8"), re.MULTILINE)
]
OWN = [(source, target) for source, target in IMPORTS if target.startswith("w2v.")]


def test_a_package_imports_only_from_itself_and_from_below():
    def allowed(source, target):
        return source == target or HEIGHTS.get(source, 0) > HEIGHTS.get(target, 0) or not HEIGHTS.get(target)

    assert len(OWN) > 300
    assert [pair for pair in OWN if not allowed(*(name.split(".")[1] for name in pair))] == []


def test_no_module_imports_itself_in_a_circle():
    graph = TopologicalSorter()
    for source, target in OWN:
        graph.add(source, target)
    graph.prepare()  # raises CycleError
    assert "w2v.errors" in graph.get_ready()


def test_only_the_command_line_uses_click_and_tqdm():
    assert {source.split(".")[1] for source, target in IMPORTS if target.startswith(("click", "tqdm"))} == {
        "cli"
    }

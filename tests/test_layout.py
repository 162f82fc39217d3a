"""The package is laid out as docs/design.md says."""

import ast
import graphlib
import importlib.util
import re
from collections import Counter

from autograder.course.model import PACKAGE

DESIGN = (PACKAGE.parent / "docs/design.md").read_text(encoding="utf-8")
# Such as "kit.recording" and "course", in the order of the design's table.
STAGES = [s.replace("/", ".") for s in re.findall(r"^\| `([\w/]+)/` \|", DESIGN, re.MULTILINE)]
# What a release's own files import. They put the kit's stages together.
KIT_ENTRIES = {"kit.plugin", "kit.commands", "kit.notebook", "kit.examples"}
TREES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts): ast.parse(path.read_bytes())
    for path in PACKAGE.rglob("*.py")
    if path.with_name("__init__.py").exists()
}


def imports_of(module):
    """The package's modules that it imports, at its top or inside a function."""
    names = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parent = f"autograder.{module}".rpartition(".")[0]
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), parent)
            names |= {base, f"{base}.__init__", *(f"{base}.{alias.name}" for alias in node.names)}
    ours = {name.removeprefix("autograder.") for name in names if name.startswith("autograder.")}
    return ours & TREES.keys() - {module}


def rank(module):
    stage = "kit.home" if module in KIT_ENTRIES else module
    return max(
        (n for n, name in enumerate(STAGES) if f"{stage}.".startswith(f"{name}.")), default=-1
    )


def test_the_design_lists_every_stage():
    packages = {module.removesuffix(".__init__") for module in TREES if ".__init__" in module}
    assert set(STAGES) == {name for name in packages if not name.startswith("integrations.")}


def test_imports_point_one_way():
    pairs = [(module, other) for module in TREES for other in imports_of(module)]
    assert len(pairs) > len(TREES)
    assert [(a, b) for a, b in pairs if rank(b) > rank(a) and a != "__main__"] == []


def test_no_modules_import_each_other_even_lazily():
    # A package's __init__ is loaded before its modules, whether they import from it or not.
    graph = {m: {i for i in imports_of(m) if not i.endswith("__init__")} for m in TREES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(TREES)


def test_the_kit_can_be_copied_under_another_name():
    for path in (PACKAGE / "kit").rglob("*.py"):
        assert not re.search(r"(from|import) autograder", path.read_text(encoding="utf-8")), path
    kit = [module for module in TREES if module.startswith("kit.")]
    assert all(other.startswith("kit.") for module in kit for other in imports_of(module))


def test_a_class_name_has_one_meaning():
    classes = (n.name for tree in TREES.values() for n in tree.body if isinstance(n, ast.ClassDef))
    assert [name for name, count in Counter(classes).items() if count > 1] == []

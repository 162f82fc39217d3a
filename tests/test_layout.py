import re

from autograder.course.model import PACKAGE

DESIGN = (PACKAGE.parent / "docs/design.md").read_text(encoding="utf-8")
STAGES = re.findall(r"^\| `(\w+)/` \|", DESIGN, re.MULTILINE)


def test_the_design_lists_every_stage():
    assert set(STAGES) == {path.parent.name for path in PACKAGE.glob("*/__init__.py")}


def test_imports_point_one_way():
    for number, stage in enumerate(STAGES):
        allowed = {"errors", *STAGES[: number + 1]} if stage != "kit" else set()
        for path in (PACKAGE / stage).rglob("*.py"):
            source = path.read_text(encoding="utf-8")
            imported = re.findall(r"^\s*(?:from|import) autograder\.(\w+)", source, re.MULTILINE)
            assert set(imported) <= allowed, path

"""Writes a notebook's test cells as a file of plain tests, each of which can run by itself."""

import ast
import re
from collections.abc import Iterator, Sequence

from autograder.course.syntax import FUNCTIONS, bound_by
from autograder.importing.mentions import mentions_in
from autograder.importing.withholding import IMPORTS, regions_in
from autograder.submissions.scripts import CourseCell

HEADING = '''\
"""Each test is a cell of the notebook. It runs among the variables of {file}."""

import pytest
'''


class GradedCell:
    def __init__(self, cell: CourseCell, above: Sequence[CourseCell]) -> None:
        """Raises ValueError."""
        self.cell, self._above = cell, above
        self.function = "test_" + re.sub(r"\W", "_", cell.id).removeprefix("test_")
        if re.search(r"(?m)^\s*#+ *(HASHED )?AUTOTEST", cell.source):
            raise ValueError(
                f"cell {cell.number} has AUTOTEST lines. Have nbgrader write them out, with "
                "`nbgrader generate_assignment --source_with_tests`, and import that version"
            )
        self.public, self.whole = _code_of(cell, hidden=False), _code_of(cell, hidden=True)
        self.tree = ast.parse(self.whole)
        self.has_public_part = any(not isinstance(n, IMPORTS) for n in ast.parse(self.public).body)
        self.has_hidden_part = ast.dump(self.tree) != ast.dump(ast.parse(self.public))

    def before(self, hidden: bool) -> str:
        """The statements of the test cells and read-only cells above that it depends on."""
        earlier = [node for cell in self._above for node in self._lasting(cell, hidden)]
        theirs = bound_by(earlier)
        needed = mentions_in([ast.parse(self.whole if hidden else self.public)]).names & theirs
        kept: list[ast.stmt] = []
        for node in reversed(earlier):
            bound, names = bound_by([node]), mentions_in([node]).names & theirs
            changes = set() if isinstance(node, (*IMPORTS, *FUNCTIONS)) else _owners_of_calls(node)
            if "*" in bound or (bound | changes) & needed:
                kept.append(node)
                needed |= names
        return "\n".join(reversed(dict.fromkeys(map(ast.unparse, kept))))

    def _lasting(self, cell: CourseCell, hidden: bool) -> Iterator[ast.stmt]:
        """What a cell leaves for later tests, but for what a later answer sets anew."""
        if not cell.is_code or not (cell.is_test or cell.is_locked and not cell.is_answer):
            return
        later = (c for c in self._above if c.number > cell.number and c.is_code and not c.is_test)
        trees = [ast.parse(each.source) for each in later]
        replaced = set().union(*(bound_by(tree.body) for tree in trees))
        for node in ast.parse(_code_of(cell, hidden)).body:
            # Other statements of a read-only cell may be slow, or make what an answer changes.
            is_quick = isinstance(node, (*IMPORTS, *FUNCTIONS))
            if (cell.is_test or is_quick) and replaced.isdisjoint(bound_by([node])):
                yield node


def _owners_of_calls(node: ast.stmt) -> set[str]:
    """The x of `x.push(1)` and of `x[0] = 1`, which may change it."""
    parts = (n.value for n in ast.walk(node) if isinstance(n, ast.Attribute | ast.Subscript))
    is_check = isinstance(node, ast.Assert) and not any(
        isinstance(inner, ast.Call) and isinstance(inner.func, ast.Attribute)
        for inner in ast.walk(node)
    )
    return set() if is_check else {part.id for part in parts if isinstance(part, ast.Name)}


def _code_of(cell: CourseCell, hidden: bool) -> str:
    lines = cell.source.split("\n")
    try:
        regions = regions_in(lines, "HIDDEN TESTS")
        gone = {i for region in regions for i in ((region[0], region[-1]) if hidden else region)}
        ast.parse(code := "\n".join(line for i, line in enumerate(lines) if i not in gone).strip())
    except (SyntaxError, ValueError) as error:
        raise ValueError(f"cell {cell.number}: {getattr(error, 'msg', error)}") from None
    return code


def test_file(file: str, cells: Sequence[GradedCell], hidden: bool) -> str:
    parts = [HEADING.format(file=file)]
    for test in (
        each for each in cells if (each.has_hidden_part if hidden else each.has_public_part)
    ):
        arguments = [_quoted(test.whole if hidden else test.public)]
        arguments += [f"before={_quoted(before)}"] if (before := test.before(hidden)) else []
        parts.append(
            f"@pytest.mark.points({test.cell.points:g})\n"
            f"@pytest.mark.cell({file!r}, {test.cell.id!r})\n"
            f"def {test.function}(cell):\n"
            f"    cell({', '.join(arguments)})\n"
        )
    return "\n\n".join(parts)


def _quoted(code: str) -> str:
    quotes = next((each for each in ("'''", '"""') if each not in code), None)
    return f"r{quotes}\n{code}\n{quotes}" if quotes else repr(code)

"""The `cell` fixture: runs a notebook's test cell among the student's own variables."""

import ast
import contextlib
import linecache
import re
import types
import unittest
from collections.abc import Callable, Iterator
from typing import Any

import pytest
from _pytest.assertion import rewrite

from ..recording.moments import copied
from ..recording.program import Program


class Cells:
    """A pytest plugin."""

    program: Program

    @pytest.fixture
    def cell(self, request: pytest.FixtureRequest) -> Iterator[Callable[..., None]]:
        """For a test with `@pytest.mark.cell(FILE, ID)`: `cell(CODE, before=CODE)` runs code."""
        file, title = request.node.get_closest_marker("cell").args
        names = vars(self.program.load(file))
        saved = dict(names)
        names.update(copied(self.program.moments.get((file, title), {})))

        def run(code: str, before: str = "") -> None:
            # These come from earlier cells, where a failure has had its cost.
            for statement in ast.parse(before).body:
                with contextlib.suppress(Exception):
                    exec(compile(ast.Module([statement], []), "<cell>", "exec"), names)
            path, text = f"<cell {title}>", code.strip("\n") + "\n"
            linecache.cache[path] = (0, None, text.splitlines(keepends=True), path)
            rewrite.rewrite_asserts(tree := ast.parse(text), text.encode(), path)
            exec(compile(tree, path, "exec", dont_inherit=True), names)

        yield run
        names.clear()
        names.update(saved)


def nose_modules() -> dict[str, types.ModuleType]:
    """Most nbgrader notebooks take their assertions from nose, which no longer installs."""
    case, nose, tools = unittest.TestCase(), *map(types.ModuleType, ("nose", "nose.tools"))
    names = [name for name in dir(case) if name.startswith("assert") and "_" not in name]
    checks: dict[str, Any] = {
        re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name): getattr(case, name)
        for name in names
    }
    checks |= {f"{name}s": check for name, check in checks.items() if name.endswith("equal")}
    vars(tools).update(checks, eq_=case.assertEqual, ok_=case.assertTrue)
    vars(nose).update(tools=tools, __path__=[])
    return {"nose": nose, "nose.tools": tools}

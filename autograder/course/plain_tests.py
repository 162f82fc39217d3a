"""Reads the examples in the stubs' docstrings, and matches names of plain tests to patterns."""

import ast
import functools
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence


def doctests_in(stubs: Mapping[str, str]) -> dict[str, str]:
    """By a name such as stack.py::Stack::push, each docstring that has an example."""

    def found(name: str, node: ast.AST) -> Iterator[tuple[str, str]]:
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            text = inspect.cleandoc(ast.get_docstring(node, clean=False) or "")
            if any(line.lstrip().startswith(">>> ") for line in text.split("\n")):
                yield f"{name}::__doc__" if isinstance(node, ast.Module) else name, text + "\n"
            for inner in node.body if not isinstance(node, ast.FunctionDef) else ():
                yield from found(f"{name}::{getattr(inner, 'name', '')}", inner)

    return {name: text for file in stubs for name, text in found(file, ast.parse(stubs[file]))}


def fits(test: str, pattern: str) -> bool:
    """A pattern is a test, a class, a file or a folder. It may hold * for any text."""
    return bool(_expression(pattern).match(test))


@functools.cache
def _expression(pattern: str) -> re.Pattern[str]:
    return re.compile(re.escape(pattern.rstrip("/")).replace(r"\*", ".*") + r"($|::|[/\[])")


def owner_of(test: str, patterns: Mapping[str, Sequence[str]]) -> str | None:
    """The key of the longest pattern that fits."""
    fitting = [(len(p), owner) for owner, own in patterns.items() for p in own if fits(test, p)]
    return max(fitting)[1] if fitting else None

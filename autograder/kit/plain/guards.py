"""Two checks that pytest lacks: for a result that equals everything, and for a replaced assertion.

They run in the student's process, so they stop a trick and not a determined attack.
"""

import ast
import builtins
import contextlib
import doctest
import itertools
import math
import operator
import re
import unittest
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, TypeVar
from unittest import mock

import numpy as np
import numpy.testing
import pytest

from ..recording.places import TEST_CODE

T = TypeVar("T")
# The built-in name through which a test's comparisons reach `Comparisons.see`.
SEE = "__compared__"
# Of the calls whose arguments are compared. pytest turns a method in an `assert` into `@py_...`.
COMPARES = re.compile(r"assert|equal|close|^eq_|^@py")
MOST_ITEMS = 200
SIMPLE = {bool, int, float, complex, str, bytes, type(None)}
# No honest value gives True with both of these others.
PROBES: list[tuple[Callable[[Any, Any], Any], Any, Any]] = [
    (operator.eq, object(), object()),
    (operator.eq, 987_654_321, -123_456_789),
    (operator.eq, 9876.25, -1234.75),
    (operator.eq, "\0one", "\0two"),
    (operator.eq, ["\0one"], ["\0two"]),
    (lambda value, other: not value != other, object(), object()),  # noqa: SIM202
    (lambda value, other: value < other if other < 0 else value > other, -1e300, 1e300),
    (lambda value, other: abs(value - other) < 1, 987_654_321, -123_456_789),
]
_ORIGINALS = {
    owner: dict(vars(owner))
    for owner in (builtins, math, np, np.testing, pytest, unittest.TestCase, doctest.OutputChecker)
}


def watch_comparisons(tree: ast.Module) -> None:
    """Has the test's code pass all that it compares through SEE."""

    def seen(node: ast.expr) -> ast.expr:
        if isinstance(node, (ast.Constant, ast.Starred)):
            return node
        function = ast.copy_location(ast.Name(SEE, ast.Load()), node)
        return ast.copy_location(ast.Call(function, [node], []), node)

    for node in list(ast.walk(tree)):
        match node:
            case ast.Compare(left, _, others):
                node.left, node.comparators = seen(left), [*map(seen, others)]
            case ast.BinOp(left, ast.Sub(), right):
                node.left, node.right = seen(left), seen(right)
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if COMPARES.search(name):
                node.args = [*map(seen, node.args)]


class Comparisons:
    def __init__(self, tests_folder: str, tests_use_any: bool) -> None:
        """The tests may have wildcards of their own, such as mock.ANY."""
        self._tests_folder = tests_folder
        self._honest: set[type] = {*SIMPLE, *[type(mock.ANY)] * tests_use_any}
        # The type of a value that equals everything, once one has been seen.
        self.wildcard = ""

    def see(self, value: T) -> T:
        waiting: list[Any] = [] if type(value) in SIMPLE else [value]
        for each in itertools.islice(waiting, MOST_ITEMS):
            if type(each) not in self._honest and self._equals_everything(each):
                self.wildcard = type(each).__name__
                break
            self._honest.add(type(each))
            with contextlib.suppress(Exception):
                members = list(itertools.islice(_members(each), MOST_ITEMS))
                waiting += [] if SIMPLE.issuperset(map(type, members)) else members
        return value

    def _equals_everything(self, value: Any) -> bool:
        code = getattr(type(value).__eq__, "__code__", None)
        if code and code.co_filename.startswith((self._tests_folder, *TEST_CODE)):
            return False
        for holds, one, another in PROBES:
            with contextlib.suppress(Exception):
                if holds(value, one) and holds(value, another):
                    return True
        return False


def _members(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return dict.values(value)
    for kind in (list, tuple, set, frozenset, deque):
        if isinstance(value, kind):
            return kind.__iter__(value)  # type: ignore[arg-type]
    if isinstance(value, np.ndarray):
        return value.flat if value.dtype == object else ()
    return vars(value).values() if hasattr(value, "__dataclass_fields__") else ()


def undo_replacements() -> str:
    """Puts back what the student's functions have replaced. Returns the name of one such thing."""
    replaced = ""
    for owner, originals in _ORIGINALS.items():
        now = vars(owner)
        if all(map(operator.is_, now.values(), originals.values())):
            continue
        for name in [name for name, was in originals.items() if now.get(name, was) is not was]:
            if "__used__" in getattr(getattr(now[name], "__func__", now[name]), "__globals__", ()):
                setattr(owner, name, originals[name])
                replaced = f"{owner.__name__}.{name}"
    return replaced

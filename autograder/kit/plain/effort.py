"""Tells from its source whether an exercise does any work. Plain tests often let none earn some."""

import ast
import functools
from enum import Enum, auto

from ..recording.compiling import FUNCTIONS
from ..recording.statements import source_text, statements_of


class Effort(Enum):
    # Every body is the stub's `raise` alone.
    NONE = auto()
    # Every body only returns a constant or an argument, or raises.
    TOKEN = auto()
    # The stub's `raise` is still there, and nothing is returned.
    UNFINISHED = auto()
    REAL = auto()


@functools.lru_cache(maxsize=256)
def effort_in(source: bytes, exercise: str) -> Effort:
    try:
        nodes = [
            n for n in statements_of(source_text(source)) if getattr(n, "name", "") == exercise
        ]
    except (ValueError, RecursionError, MemoryError):
        return Effort.REAL
    if not nodes or not isinstance(node := nodes[-1], ast.stmt):
        return Effort.REAL
    functions = node.body if isinstance(node, ast.ClassDef) else [node]
    bodies = [
        [statement for statement in each.body if not _is_filler(statement)]
        for each in functions
        if isinstance(each, FUNCTIONS)
    ]
    # A decorator or a base class may do the work.
    is_helped = getattr(node, "decorator_list", None) or getattr(node, "bases", None)
    if bodies and all(len(body) == 1 and _is_stub(body[0]) for body in bodies) and not is_helped:
        return Effort.NONE
    if bodies and all(not body or _is_token(body[0]) for body in bodies) and not is_helped:
        return Effort.TOKEN
    inside = list(ast.walk(node))
    is_unfinished = any(map(_is_stub, inside)) and not any(
        isinstance(n, ast.Return) for n in inside
    )
    return Effort.UNFINISHED if is_unfinished else Effort.REAL


def _is_filler(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
    return is_text or isinstance(statement, ast.Pass)


def _is_stub(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) and "NotImplementedError" in ast.unparse(node)


def _is_token(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Return) or statement.value is None:
        return isinstance(statement, (ast.Raise, ast.Return))
    has_names = any(isinstance(node, ast.Name) for node in ast.walk(statement.value))
    return isinstance(statement.value, ast.Name) or not has_names

"""Cuts the solutions down to some exercises, for them to stand in for a student's."""

import ast
import functools
from collections.abc import Mapping

from autograder.course.edits import parsed

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


@functools.lru_cache(maxsize=64)
def excerpt(
    solutions: tuple[tuple[str, str], ...], wanted: frozenset[str], withheld: frozenset[str]
) -> Mapping[str, str]:
    """The files with only their imports, the wanted definitions, and what those refer to."""
    bodies = {file: parsed(text).tree.body for file, text in solutions}
    nodes = [node for body in bodies.values() for node in body]
    others = [node for node in nodes if not isinstance(node, DEFINITIONS + IMPORTS)]
    variables = {name for node in others for name in _names(node, ast.Store)}
    aliases = {a.asname: a.name for n in nodes if isinstance(n, IMPORTS) for a in n.names}

    def is_needed(node: ast.stmt) -> bool:
        if isinstance(node, DEFINITIONS):
            return node.name in needed and node.name not in withheld
        return isinstance(node, IMPORTS) or bool(_names(node) & variables & needed)

    needed, before = set(wanted), 0
    while len(needed) > before:
        before = len(needed)
        needed |= {name for node in filter(is_needed, nodes) for name in _names(node)}
        needed |= {aliases[name] for name in needed if name in aliases}
    return {
        file: "\n".join(map(ast.unparse, filter(is_needed, body))) for file, body in bodies.items()
    }


def _names(node: ast.stmt, use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    """The names that it mentions. An attribute counts, since `parts.attend` is a function too."""
    return {
        inner.id if isinstance(inner, ast.Name) else inner.attr
        for inner in ast.walk(node)
        if isinstance(inner, ast.Name | ast.Attribute) and isinstance(inner.ctx, use)
    }

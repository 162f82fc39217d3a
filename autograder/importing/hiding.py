"""Splits a test file that is partly hidden into a public and a hidden one."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator

from autograder.course.syntax import FUNCTIONS, bound_by
from autograder.importing.withholding import IMPORTS, regions_in, span_of

# In the name of a file, a folder, a class, a test or a mark.
HIDDEN = re.compile(r"(?i:(?<![a-z])hidden(?![a-z]))|Hidden(?![a-z])")
HIDDEN_PATH = re.compile(rf"{HIDDEN.pattern}|(?i:(?<![a-z])(?:private|secret)(?![a-z]))")


def split_tests(source: str, is_hidden: Callable[[str], bool]) -> tuple[str, str] | None:
    """None if nothing in it is hidden. `is_hidden` is asked of names such as Class::test."""
    lines, tree = source.split("\n"), ast.parse(source)
    secret = {index for region in regions_in(lines, "HIDDEN TESTS") for index in region}
    tests = dict(_tests_in(tree.body, ""))
    for name, node in tests.items():
        marks = " ".join(map(ast.unparse, getattr(node, "decorator_list", ())))
        if is_hidden(name) or re.search(r"mark\.hidden\b|visibility\(.(hidden|after_)", marks):
            secret.update(_with_comments(node, lines))
    if not secret:
        return None
    functions = (node for node in tests.values() if isinstance(node, FUNCTIONS))
    public = {i for node in functions if secret.isdisjoint(span_of(node)) for i in span_of(node)}
    for node in (node for node in tests.values() if isinstance(node, FUNCTIONS)):
        if all(secret.issuperset(span_of(statement)) for statement in _work_of(node)):
            secret.update(span_of(node))
    while more := _serving_only(secret, lines, tree):
        secret |= more
    return _without(lines, secret, tree), _without(lines, public, tree)


def _serving_only(secret: set[int], lines: list[str], tree: ast.Module) -> set[int]:
    """The lines of the tables, helpers and fixtures that only the secret lines use."""

    def words(indices: Iterable[int]) -> set[str]:
        return {word for index in indices for word in re.findall(r"\w+", lines[index])}

    for node in tree.body:
        own, names = set(_with_comments(node, lines)), bound_by([node])
        others = set(range(len(lines))) - secret - own
        is_kept = isinstance(node, IMPORTS) or any(re.match("(?i)test|pytest", n) for n in names)
        if not is_kept and own - secret and names & words(secret - own) - words(others):
            return own
    return set()


def _tests_in(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.stmt]]:
    for node in body:
        if isinstance(node, ast.ClassDef):
            if inner := list(_tests_in(node.body, f"{prefix}{node.name}::")):
                yield from [(prefix + node.name, node), *inner]
        elif isinstance(node, FUNCTIONS) and node.name.startswith("test"):
            yield prefix + node.name, node


def _work_of(function: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
    return function.body[ast.get_docstring(function) is not None :] or function.body


def _with_comments(node: ast.stmt, lines: list[str]) -> range:
    span = span_of(node)
    start = span.start
    while start and lines[start - 1].lstrip().startswith("#"):
        start -= 1
    return range(start, span.stop)


def _without(lines: list[str], gone: set[int], tree: ast.Module) -> str:
    """A block that loses all its statements gets `pass`."""
    kept = {index: line for index, line in enumerate(lines) if index not in gone}
    for node in ast.walk(tree):
        body = getattr(node, "body", None)
        is_kept_block = isinstance(node, ast.stmt) and node.lineno - 1 not in gone and body
        if is_kept_block and all(statement.lineno - 1 in gone for statement in body or ()):
            first = next(iter(body or ()))
            kept[first.lineno - 1] = lines[first.lineno - 1][: first.col_offset] + "pass"
    return (
        re.sub(r"\n{4,}", "\n\n\n", "\n".join(map(kept.__getitem__, sorted(kept)))).rstrip() + "\n"
    )

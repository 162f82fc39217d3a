"""Compiles a student's file so that a fault in one function spares the others."""

import ast
import functools
import importlib.util
import itertools
import re
import warnings
from dataclasses import dataclass
from types import CodeType

DEFINITION = re.compile(r"\s*(?:async\s+def|def|class)\s+(\w+)")
BLOCK_START = re.compile(r"(?:async\s+def|def|class)\s|@")
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


@dataclass(frozen=True)
class Compiled:
    code: CodeType
    lines: list[str]
    # Definitions that were left out, by name.
    broken: dict[str, SyntaxError]


# Room for all the variants of one exercise, which `verify` runs on seed after seed.
@functools.lru_cache(maxsize=256)
def compile_file(source: bytes, path: str, exercises: frozenset[str]) -> Compiled:
    """Compiles what it can. Raises SyntaxError for a fault outside every function.

    A file that is not text raises UnicodeDecodeError.
    """
    text = importlib.util.decode_source(source)
    lines = [line + "\n" for line in text.split("\n")]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return Compiled(_compile(text, path, exercises), lines, {})
        except SyntaxError:
            kept, broken = _without_broken_definitions(lines, path)
            return Compiled(_compile("".join(kept), path, exercises), lines, broken)


def _compile(text: str, path: str, exercises: frozenset[str]) -> CodeType:
    tree = ast.parse(text, path)
    for index, node in enumerate(tree.body):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            if node.name in exercises:
                for function in node.body if isinstance(node, ast.ClassDef) else [node]:
                    _report_use(function, node.name)
        elif not isinstance(node, (ast.Import, ast.ImportFrom)) and not _is_docstring(node):
            # A line that tries out an unfinished function must not cost the finished ones.
            guard = _statement("try: pass\nexcept __unfinished__: pass", node)
            assert isinstance(guard, ast.Try)
            guard.body = [node]
            tree.body[index] = guard
    return compile(tree, path, "exec", dont_inherit=True)


def _report_use(function: ast.stmt, exercise: str) -> None:
    if isinstance(function, FUNCTIONS):
        first = function.body[0]
        report = _statement(f"__used__.add({exercise!r})", first)
        function.body.insert(int(_is_docstring(first)), report)


def _statement(code: str, place: ast.stmt) -> ast.stmt:
    statement = ast.parse(code).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _without_broken_definitions(
    lines: list[str], path: str
) -> tuple[list[str], dict[str, SyntaxError]]:
    """Blank each top-level definition that does not compile alone. Line numbers stay."""

    def fault(start: int, end: int) -> SyntaxError | None:
        try:
            compile("\n" * start + "".join(lines[start:end]), path, "exec", dont_inherit=True)
        except SyntaxError as error:
            return error
        return None

    starts = [
        i
        for i, line in enumerate(lines)
        if BLOCK_START.match(line) and not (i and lines[i - 1].startswith("@"))
    ]
    kept, broken = list(lines), {}
    for start, end in itertools.pairwise([*starts, len(lines)]):
        error = fault(start, end)
        header = next(filter(None, map(DEFINITION.match, lines[start:end])), None)
        if error is None or header is None:
            continue
        outdented = [
            i
            for i in range(start + 1, end)
            if lines[i][0].isidentifier() and not BLOCK_START.match(lines[i])
        ]
        if outdented and lines[outdented[0]].startswith("if __name__"):
            # A fault in the block where students try things out is no exercise's.
            kept[outdented[0] : end] = ["\n"] * (end - outdented[0])
            end, error = outdented[0], fault(start, outdented[0])
        else:
            # Constants and imports after the definition belong to the file, and are kept.
            end = next((i for i in outdented if not fault(i, end)), end)
        if error is not None:
            kept[start:end] = ["\n"] * (end - start)
            broken[header[1]] = error
    return kept, broken

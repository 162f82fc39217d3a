"""Compiles each top-level statement by itself, with the calls that let us watch it."""

import __future__

import ast
import copy
import dis
import functools
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

from .statements import Unparsed, source_text, statements_of

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINED_NAME = re.compile(r"^(?:async\s+def|def|class)\s+(\w+)", re.MULTILINE)
ASSIGNED_NAME = re.compile(r"(\w+)\s*(?::.*)?=")
CATCHES_IMPORT_ERROR = re.compile(r"\b(ImportError|ModuleNotFoundError|(Base)?Exception)\b")
# What can make an array without setting its values.
ALLOCATOR = re.compile(r"\b(?:(?:new_)?empty(?:_\w+)?|new|ndarray|\w*Tensor)\(")


@dataclass(frozen=True)
class Statement:
    line: int
    code: CodeType | SyntaxError
    # Whether it is an import, a function or a class.
    defines: bool
    # Only for a statement that did not compile.
    text: str = ""

    @property
    def names(self) -> list[str]:
        """The names that it sets."""
        if isinstance(self.code, CodeType):
            return [i.argval for i in dis.get_instructions(self.code) if i.opname == "STORE_NAME"]
        found = DEFINED_NAME.search(self.text) or ASSIGNED_NAME.match(self.text)
        return [found[1]] if found else []


@dataclass(frozen=True)
class Compiled:
    statements: list[Statement]
    lines: list[str]


# Room for all the variants of one exercise, which `verify` runs on seed after seed.
@functools.lru_cache(maxsize=256)
def compile_file(
    source: bytes, path: str, exercises: frozenset[str], importable: frozenset[str]
) -> Compiled:
    """`exercises` are this file's. `importable` are the modules that it may use."""
    text = source_text(source)
    lines = [line + "\n" for line in text.split("\n")]
    statements, flags = [], 0
    for node in statements_of(text):
        if isinstance(node, Unparsed):
            statements.append(_broken(node.line, node.text, node.error))
            continue
        own_text = "".join(lines[node.lineno - 1 : node.end_lineno])
        _instrument(node, own_text, exercises, importable)
        for part in _one_name_each(node):
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    code = compile(ast.Module([part], []), path, "exec", flags, dont_inherit=True)
            except SyntaxError as error:
                statements.append(_broken(node.lineno, own_text, error))
            else:
                flags |= code.co_flags & __future__.annotations.compiler_flag
                defines = isinstance(node, (*FUNCTIONS, *IMPORTS, ast.ClassDef))
                statements.append(Statement(node.lineno, code, defines))
    return Compiled(statements, lines)


def _broken(line: int, text: str, error: SyntaxError) -> Statement:
    return Statement(line, error.with_traceback(None), bool(DEFINED_NAME.search(text)), text)


def _one_name_each(node: ast.stmt) -> Iterator[ast.stmt]:
    """Splits `from torch import nn, typo`, so that `nn` is still there."""
    if not isinstance(node, IMPORTS):
        yield node
        return
    for name in node.names:
        part = copy.copy(node)
        part.names = [name]
        yield part


def _instrument(
    node: ast.stmt, text: str, exercises: frozenset[str], importable: frozenset[str]
) -> None:
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and node.name in exercises:
        for function in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(function, FUNCTIONS):
                report = _statement(f"__used__.add({node.name!r})", function.body[0])
                function.body.insert(int(ast.get_docstring(function) is not None), report)
    # Most statements have neither, and a walk over each would cost as much as compiling it.
    for inner in ast.walk(node) if "import" in text or ALLOCATOR.search(text) else ():
        if isinstance(inner, (ast.Try, ast.With)) and _has_fallback(inner):
            inner.body = _as_if_not_installed(inner.body, importable)
        elif isinstance(inner, ast.Call):
            name = getattr(inner.func, "attr", None) or getattr(inner.func, "id", "")
            if ALLOCATOR.fullmatch(f"{name}("):
                inner.args.insert(0, inner.func)
                inner.func = ast.copy_location(ast.Name("__allocate__", ast.Load()), inner.func)


def _has_fallback(node: ast.Try | ast.With) -> bool:
    """Whether the code goes on without a module that it fails to import."""
    if isinstance(node, ast.With):
        guards = [text for item in node.items if "suppress" in (text := ast.unparse(item))]
    else:
        handlers = (each for each in node.handlers if not isinstance(each.body[-1], ast.Raise))
        guards = [ast.unparse(each.type) if each.type else "Exception" for each in handlers]
    return any(map(CATCHES_IMPORT_ERROR.search, guards))


def _as_if_not_installed(body: list[ast.stmt], importable: frozenset[str]) -> list[ast.stmt]:
    """Makes the first import of another library fail. The allowed ones after it still happen."""

    def is_allowed(node: ast.Import | ast.ImportFrom) -> bool:
        module = (node.module or "") if isinstance(node, ast.ImportFrom) else node.names[0].name
        return not module or module.partition(".")[0] in importable

    parts = [part for node in body for part in _one_name_each(node)]
    for index, part in enumerate(parts):
        if isinstance(part, IMPORTS) and not is_allowed(part):
            allowed = [p for p in parts[index:] if isinstance(p, IMPORTS) and is_allowed(p)]
            refusal = f"raise ModuleNotFoundError({ast.unparse(part)!r})"
            return [*parts[:index], *allowed, _statement(refusal, part)]
    return body


def _statement(code: str, place: ast.stmt) -> ast.stmt:
    statement = ast.parse(code).body[0]
    for node in ast.walk(statement):
        ast.copy_location(node, place)
    return statement

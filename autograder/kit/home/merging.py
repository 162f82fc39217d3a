"""Takes a new stub into a student's file: docstrings are replaced, and new definitions appended.

It changes no line of code. Where the stub's own code has changed, it says so.
"""

import ast
import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from ..recording.statements import Unparsed, first_line, source_text, statements_of

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
Documented = ast.Module | ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass
class MergedFile:
    source: bytes
    added: list[str] = field(default_factory=list)
    # The stub's new lines of code that the file lacks, and those gone from it that the file has.
    differences: list[str] = field(default_factory=list)
    # Whether a new docstring or definition could not be put in.
    is_partial: bool = False


class _File:
    def __init__(self, source: bytes) -> None:
        self.text = source_text(source)
        self.lines = self.text.encode().split(b"\n")
        found = list(statements_of(self.text))
        self.unparsed = "\n".join(each.text for each in found if isinstance(each, Unparsed))
        self.tree = ast.Module([each for each in found if isinstance(each, ast.stmt)], [])
        # By a dotted name, and the file itself by "". Of two definitions, the last one counts.
        self.documented = dict(_documented("", self.tree))
        self.names = {name for node in self.tree.body for name in _bound(node)}
        self.names.update(re.findall(r"(?m)^(?:def\s+|class\s+)?(\w+)\s*[(:=]", self.unparsed))

    def docstring(self, name: str) -> str | None:
        return ast.get_docstring(self.documented[name]) if name in self.documented else None

    def code(self) -> dict[tuple[str, str], None]:
        """Each line with the definition that holds it. Layout and annotations do not count."""
        return {line: None for node in self.tree.body for line in _code(node, "")}


def merge(
    work: bytes, old_stub: bytes | None, new_stub: bytes, known: Collection[str]
) -> MergedFile:
    """`known` are the exercises that the student has had before. Early releases kept no stub."""
    try:
        mine, old, new = _File(work), _File(old_stub or b""), _File(new_stub)
        # Another encoding cannot hold the new text.
        if re.sub(r"\r\n?", "\n", work.decode("utf-8-sig")) != mine.text or "\0" in mine.text:
            raise ValueError
    except (ValueError, RecursionError, MemoryError):
        return MergedFile(work, is_partial=True)
    merged, end = MergedFile(work), b"\r\n" if b"\r\n" in work else b"\n"
    lines = work.removeprefix(BOM_UTF8).splitlines(keepends=True)
    edits = []
    for name in new.documented:
        if (text := new.docstring(name)) and text not in (
            old.docstring(name),
            mine.docstring(name),
        ):
            edit = _docstring_edit(mine, new, name) if name in mine.documented else None
            edits += [edit] if edit else []
            merged.is_partial |= not edit and name.partition(".")[0] in {"", *mine.names}
    for start, stop, fresh in sorted(edits, reverse=True):
        lines[start:stop] = [line + end for line in fresh]
    for node in _additions(mine, new, {*known, *old.names}):
        lines += [end] * (bool(lines) and not lines[-1].endswith((b"\n", b"\r"))) + [end, end]
        lines += [line + end for line in new.lines[first_line(node) - 1 : node.end_lineno]]
        merged.added += [] if isinstance(node, IMPORTS) else sorted(_bound(node))
    merged.source = BOM_UTF8 * work.startswith(BOM_UTF8) + b"".join(lines)
    merged.differences = list(_differences(_File(merged.source), old, new))
    return merged


def _documented(name: str, node: Documented) -> Iterator[tuple[str, Documented]]:
    yield name, node
    for inner in node.body if isinstance(node, (ast.Module, ast.ClassDef)) else ():
        if isinstance(inner, DEFINITIONS):
            yield from _documented(f"{name}.{inner.name}".lstrip("."), inner)


def _bound(node: ast.AST) -> Iterator[str]:
    """The names that a top-level statement sets."""
    if isinstance(node, DEFINITIONS):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    else:
        yield from (name for inner in ast.iter_child_nodes(node) for name in _bound(inner))


def _docstring_edit(mine: _File, new: _File, name: str) -> tuple[int, int, list[bytes]] | None:
    """Which lines to replace, and by what. None if that would touch a line with anything else."""
    node, source = mine.documented[name], new.documented[name].body[0]
    if not node.body:
        return None
    first, start = node.body[0], first_line(node.body[0]) - 1
    indent, stop = mine.lines[start][: first.col_offset], start
    if mine.docstring(name) is not None:
        stop = first.end_lineno or 0
    elif not name and mine.unparsed:
        return None  # Its first statement may be one that cannot be read.
    if indent.strip() or stop > start and mine.lines[stop - 1][first.end_col_offset :].strip():
        return None
    fresh = new.lines[source.lineno - 1 : source.end_lineno]
    margin = fresh[0][: source.col_offset]
    if margin.strip():
        return None
    return start, stop, [line and indent + line.removeprefix(margin) for line in fresh]


def _additions(mine: _File, new: _File, had: Collection[str]) -> list[ast.stmt]:
    """The new definitions, and the imports that they need. None takes a name that is in use.

    What the student has removed stays out: they may get it from somewhere else.
    """
    lacking = [n for n in new.tree.body if (b := {*_bound(n)}) and b.isdisjoint(mine.names)]
    kinds = (*DEFINITIONS, ast.Assign, ast.AnnAssign)
    added = [n for n in lacking if isinstance(n, kinds) and {*_bound(n)}.isdisjoint(had)]
    read = {each.id for node in added for each in ast.walk(node) if isinstance(each, ast.Name)}
    return [n for n in lacking if n in added or isinstance(n, IMPORTS) and read & {*_bound(n)}]


def _code(node: ast.stmt, owner: str) -> Iterator[tuple[str, str]]:
    if isinstance(node, DEFINITIONS):
        owner = f"{owner}.{node.name}".lstrip(".")
        yield from ((owner, f"@{ast.unparse(each)}") for each in node.decorator_list)
        if isinstance(node, ast.ClassDef):
            yield owner, f"class {node.name}({', '.join(map(ast.unparse, node.bases))}):"
        else:
            for each in ast.walk(node.args):
                if isinstance(each, ast.arg):
                    each.annotation = None
            yield owner, f"def {node.name}({ast.unparse(node.args)}):"
        yield from (line for inner in node.body for line in _code(inner, owner))
    elif isinstance(node, IMPORTS):
        opening = ast.unparse(node).partition("import ")[0]
        yield from ((owner, f"{opening}import {ast.unparse(each)}") for each in node.names)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        lines = (line.strip() for line in ast.unparse(node).split("\n"))
        stubs = ("raise NotImplementedError", "= ...")
        yield from ((owner, line) for line in lines if not line.endswith(stubs))


def _differences(mine: _File, old: _File, new: _File) -> Iterator[str]:
    """As in a diff: "- " for a line that should go, and "+ " for one that should come."""
    have, had, wanted = mine.code(), old.code(), new.code()
    changes = [("-", line) for line in had if line in have and line not in wanted]
    changes += [("+", line) for line in wanted if line not in have and line not in had]
    unread = mine.names - {name for node in mine.tree.body for name in _bound(node)}
    for sign, (owner, line) in sorted(changes, key=lambda change: change[1][0]):
        # A definition that is gone does no harm, and one that cannot be read cannot be compared.
        if owner in new.documented and owner.partition(".")[0] not in unread:
            yield f"{owner}: " * bool(owner) + f"{sign} {line}"

"""The top-level statements that make up an exercise, as text that can be changed."""

import ast
import functools
import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ..location import Repaired, SourceLine
from ..recording.compiling import FUNCTIONS
from ..recording.statements import first_line, source_text, statements_of

DEFINITIONS = (*FUNCTIONS, ast.ClassDef)
# A node's snippet, first line, first column, last line and last column.
Position = tuple[int, int, int, int, int]
Placed = ast.stmt | ast.expr | ast.keyword


@dataclass(frozen=True)
class Snippet:
    """A function, a class or a constant."""

    # Its index among the exercise's snippets.
    number: int
    name: str
    file: str
    first_line: int
    text: str

    @functools.cached_property
    def node(self) -> ast.stmt:
        return ast.parse(self.text).body[0]

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @functools.cached_property
    def _line_starts(self) -> list[int]:
        return [0, *itertools.accumulate(len(line) + 1 for line in self.lines)]

    def position(self, node: Placed) -> Position:
        ends = node.end_lineno or 0, node.end_col_offset or 0
        return self.number, node.lineno, node.col_offset, *ends

    def span(self, node: Placed) -> tuple[int, int]:
        _, line, column, end_line, end_column = self.position(node)
        return self._offset(line, column), self._offset(end_line, end_column)

    def text_of(self, node: Placed) -> str:
        return self.text[slice(*self.span(node))]

    def line_at(self, offset: int) -> SourceLine:
        return self.source_line(self.text.count("\n", 0, offset) + 1)

    def source_line(self, line: int) -> SourceLine:
        return SourceLine(self.file, self.first_line + line - 1, self.lines[line - 1].strip())

    def spliced(self, start: int, end: int, text: str) -> "Snippet":
        return replace(self, text=self.text[:start] + text + self.text[end:])

    def _offset(self, line: int, column: int) -> int:
        """Python counts columns in bytes."""
        return self._line_starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())


@functools.lru_cache(maxsize=32)
def top_level(source: bytes) -> list[tuple[str, ast.stmt]]:
    """A file's definitions and constants, each with its name."""
    found: list[tuple[str, ast.stmt]] = []
    for node in statements_of(source_text(source)):
        if isinstance(node, DEFINITIONS):
            found.append((node.name, node))
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and not node.col_offset:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            # It is run again for each test, so it must be quick and give the same value.
            has_call = any(isinstance(inner, ast.Call) for inner in ast.walk(node))
            if isinstance(target, ast.Name) and not has_call:
                found.append((target.id, node))
    return found


def snippets_of(
    exercise: str, sources: Mapping[str, bytes], homes: Mapping[str, str], trusted: Collection[str]
) -> list[Snippet]:
    """The exercise and what it uses of the student's files, without the `trusted` exercises."""
    files = [file for file in dict.fromkeys(homes.values()) if file in sources]
    defined = {
        (file, name): node
        for file in files
        for name, node in top_level(sources[file])
        if name not in homes or isinstance(node, DEFINITIONS)
    }
    used = [key for key in [(homes[exercise], exercise)] if key in defined]
    for file, name in used:
        for read in names_in(defined[file, name]):
            keys = ((other, read) for other in (file, *files))
            key = next((key for key in keys if key in defined), None)
            if key and key not in used and read not in trusted:
                used.append(key)
    snippets = []
    # In the order of the files, so that a base class is made before those that need it.
    for number, (file, name) in enumerate(key for key in defined if key in used):
        node = defined[file, name]
        first = first_line(node)
        lines = source_text(sources[file]).split("\n")[first - 1 : node.end_lineno]
        snippets.append(Snippet(number, name, file, first, "\n".join(lines)))
    return snippets


def files_with(
    changed: Iterable[Snippet], originals: Iterable[Snippet], sources: Mapping[str, bytes]
) -> Repaired:
    files: Repaired = {}
    pairs = sorted(zip(originals, changed, strict=True), key=lambda pair: -pair[0].first_line)
    for old, new in pairs:
        if new.text != old.text:
            lines = files.get(old.file, source_text(sources[old.file])).split("\n")
            lines[old.first_line - 1 : old.first_line - 1 + len(old.lines)] = new.lines
            files[old.file] = "\n".join(lines)
    return files


def encoded(files: Repaired) -> dict[str, bytes]:
    """The byte order mark overrules a line that names the encoding which the file once had."""
    return {file: text.encode("utf-8-sig", "replace") for file, text in files.items()}


def names_in(node: ast.AST, context: type = ast.Load) -> Iterator[str]:
    """The variables that it reads, or sets. An attribute of `self` counts as one of its own."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.Name) and isinstance(inner.ctx, context):
            yield inner.id
        elif isinstance(inner, ast.Attribute) and isinstance(inner.ctx, context):
            yield from [f"self.{inner.attr}"] if getattr(inner.value, "id", "") == "self" else []


def blocks_in(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """Each list of statements inside it, the outer ones first."""
    for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        for name in ("body", "orelse", "finalbody"):
            if block := getattr(part, name, None):
                yield block
                for statement in list(block):
                    yield from blocks_in(statement)


def main_field(statement: ast.stmt) -> str:
    """The field that holds the expression which the statement evaluates, if it has one."""
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
        return ""
    return next((name for name in ("value", "test", "iter") if getattr(statement, name, None)), "")

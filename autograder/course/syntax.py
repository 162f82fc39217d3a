"""A solution file as a syntax tree: its definitions, its locals, and where each node is written.

A local is a name that a function binds for itself. The parameters of a top-level function or a
method are not locals: callers can see them.
"""

import ast
import bisect
import functools
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
SCOPES = (*FUNCTIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# The nodes that spell a variable's name, and the field that holds it.
NAME_FIELDS = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}
# The locals that can be seen at some place, each with the function or comprehension that binds it.
Locals = Mapping[str, ast.AST]


@dataclass(frozen=True, order=True)
class Splice:
    """`text` goes in place of source[start:end]."""

    start: int
    end: int
    text: str


def spliced(source: str, splices: Iterable[Splice]) -> str:
    """Raises ValueError if two overlap."""
    pieces, done = [], 0
    for splice in sorted(splices):
        if splice.start < done:
            raise ValueError(f"two replacements overlap, at {source[splice.start : splice.end]!r}")
        pieces += [source[done : splice.start], splice.text]
        done = splice.end
    return "".join(pieces) + source[done:]


class Code:
    """Python source, parsed. Raises SyntaxError."""

    def __init__(self, text: str) -> None:
        self.text, self.tree = text, ast.parse(text)
        self._lines = text.split("\n")
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in self._lines)]

    def span(self, node: ast.AST) -> tuple[int, int]:
        """Where `node` is in the text, with any decorators."""
        assert isinstance(node, (ast.stmt, ast.expr, ast.arg))
        first = min([node, *getattr(node, "decorator_list", ())], key=lambda each: each.lineno)
        start = self._offset(first.lineno, node.col_offset)
        return start, self._offset(node.end_lineno or 0, node.end_col_offset or 0)

    def _offset(self, line: int, column_in_bytes: int) -> int:
        before = self._lines[line - 1].encode()[:column_in_bytes]
        return self._starts[line - 1] + len(before.decode(errors="ignore"))

    @functools.cached_property
    def definitions(self) -> dict[str, ast.stmt]:
        """The top-level statements, by the names that they bind."""
        return {name: node for node in self.tree.body for name in bound_by([node])}

    def used_by(self, name: str) -> list[ast.stmt]:
        """The definition of `name`, and those that it mentions, directly or not."""
        found = [self.definitions[name]]
        for definition in found:
            mentioned = (node.id for node in ast.walk(definition) if isinstance(node, ast.Name))
            for other in map(self.definitions.get, mentioned):
                found += [other] if other and other not in found else []
        return found

    @functools.cached_property
    def without_docstrings(self) -> str:
        """The text with each docstring blanked out, so that every place stays where it is."""
        spans = map(self.span, docstrings(self.tree))
        return spliced(
            self.text, (Splice(start, end, "\0" * (end - start)) for start, end in spans)
        )

    def operands_before(self, offset: int) -> int:
        """A place as a count of names and constants, which no layout or renaming changes."""
        return bisect.bisect_left(self._operands, offset)

    @functools.cached_property
    def _operands(self) -> list[int]:
        nodes = (n for n in ast.walk(self.tree) if isinstance(n, (ast.Name, ast.Constant)))
        return sorted(self.span(node)[0] for node in nodes)

    def renamed(self, names: Mapping[ast.AST, str]) -> str:
        """The text, with a new name for each of these nodes."""
        splices = []
        for node, name in names.items():
            spelling = re.compile(rf"\b{name_of(node)}\b")
            found = spelling.search(self.text, self.span(node)[0])
            splices += [Splice(*found.span(), name)] if found else []
        return spliced(self.text, splices)

    def with_numbered_locals(self) -> str:
        """The text with its locals called _1, _2 and so on, which no renaming of them changes."""
        return self.renamed(_numbered_locals(self.tree))


def bare_code(source: str) -> str:
    """What `source` does: the same whatever its layout, comments, docstrings and locals' names."""
    tree = ast.parse(source)
    for node, name in _numbered_locals(tree).items():
        setattr(node, NAME_FIELDS[type(node)], name)
    for docstring in docstrings(tree):
        assert isinstance(docstring, ast.Expr)
        docstring.value = ast.Constant("")
    return ast.unparse(tree)


def _numbered_locals(tree: ast.AST) -> dict[ast.AST, str]:
    numbers: dict[tuple[ast.AST, str], int] = {}
    return {
        node: f"_{numbers.setdefault((visible[name], name), len(numbers) + 1)}"
        for node, _parent, visible in walk(tree)
        if (name := name_of(node)) in visible
    }


def docstrings(tree: ast.Module) -> list[ast.stmt]:
    owners = (ast.Module, ast.FunctionDef, ast.ClassDef)
    nodes = [n.body[0] for n in ast.walk(tree) if isinstance(n, owners) and ast.get_docstring(n)]
    return sorted(nodes, key=lambda node: node.lineno)


def name_of(node: ast.AST) -> str:
    """The variable that `node` spells, or nothing."""
    return str(getattr(node, NAME_FIELDS.get(type(node), ""), ""))


def walk(
    node: ast.AST, parent: ast.AST | None = None, visible: Locals | None = None
) -> Iterator[tuple[ast.AST, ast.AST | None, Locals]]:
    """Each node with its parent and the locals in sight. `visible` is None outside any function."""
    yield node, parent, visible or {}
    if isinstance(node, SCOPES):
        own = bound_by(ast.iter_child_nodes(node))
        if visible is None and isinstance(node, FUNCTIONS):
            own -= bound_by([node.args])
        visible = {**(visible or {}), **dict.fromkeys(own, node)}
    for child in ast.iter_child_nodes(node):
        yield from walk(child, node, visible)


def bound_by(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that these nodes bind in the scope that holds them."""
    bound: set[str] = set()
    declared: set[str] = set()
    for node in (pending := list(nodes)):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            bound.add(node.name)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.arg) or isinstance(getattr(node, "ctx", None), ast.Store):
            bound.add(name_of(node))
        elif isinstance(node, (ast.Global, ast.Nonlocal)):
            declared.update(node.names)
        if not isinstance(node, (*SCOPES, ast.ClassDef)):
            pending += ast.iter_child_nodes(node)
    return bound - declared - {""}

"""Every small change of one statement: inside it, of it as a whole, and of its place."""

import ast
import functools
import itertools
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..location import SourceLine
from .context import Context, kind_of
from .expressions import options_for
from .snippets import Position, Snippet, blocks_in, main_field, names_in
from .statements import rewritings_of
from .tracing import changed_in_place, targets_of
from .vocabulary import EVIDENT_SLIP

LOOPS = (ast.For, ast.While)
MOST_EXCHANGED = 10


@dataclass(frozen=True, eq=False)
class SmallChange:
    cost: float
    snippet: Snippet
    statement: ast.stmt
    start: int
    end: int
    text: str
    # Whether the source alone shows that it is needed, as where a result is thrown away.
    is_evident: bool = False

    def applied(self) -> Snippet:
        return self.snippet.spliced(self.start, self.end, self.text)

    @property
    def position(self) -> Position:
        return self.snippet.position(self.statement)

    @property
    def line(self) -> SourceLine:
        return self.snippet.line_at(self.start)

    @property
    def mended(self) -> str:
        """The changed statements as they become, without the blocks below them."""
        applied, end = self.applied(), self.start + len(self.text.rstrip())
        changed = [
            ast.unparse(statement).partition("\n")[0]
            for block in [[applied.node], *blocks_in(applied.node)]
            for statement in block
            if applied.span(statement)[0] < end and self.start < _head_end(statement, applied)
        ]
        return "\n".join(changed)

    def undone_in(self, later: "SmallChange") -> "SmallChange | None":
        """A later change, as it would be without this one. None if they overlap."""
        if later.snippet.number != self.snippet.number:
            return later
        growth = len(self.text) - (self.end - self.start)
        if later.end <= self.start:
            return replace(later, snippet=self.snippet)
        if later.start < self.end + growth:
            return None
        return replace(
            later, snippet=self.snippet, start=later.start - growth, end=later.end - growth
        )

    @functools.cached_property
    def expression(self) -> str:
        """The statement's main expression as it becomes, if that is all that changes."""
        if not (field := main_field(self.statement)):
            return ""
        first, last = self.snippet.span(getattr(self.statement, field))
        if not first <= self.start <= self.end <= last:
            return ""
        text = self.snippet.text
        return f"({text[first : self.start]}{self.text}{text[self.end : last]})"


def _head_end(statement: ast.stmt, snippet: Snippet) -> int:
    body = getattr(statement, "body", None)
    return snippet.span(body[0])[0] - body[0].col_offset if body else snippet.span(statement)[1]


def changes_of(
    statement: ast.stmt, block: Sequence[ast.stmt], parent: ast.AST, at: Context
) -> Iterator[SmallChange]:
    """`block` is the list of statements that holds it, and `parent` holds that."""
    lists = [name for name in changed_in_place(statement) if isinstance(at.atoms.get(name), list)]
    for change in _every_change(statement, block, parent, at):
        if not any(_puts_into_itself(change, name) for name in lists):
            yield change


def _puts_into_itself(change: SmallChange, name: str) -> bool:
    """NumPy fills all memory in one call if it is given a list that holds itself."""
    whole_list = re.compile(rf"\b{re.escape(name)}\b(?![.\[])")
    before = change.snippet.text[change.start : change.end]
    return len(whole_list.findall(change.text)) > len(whole_list.findall(before))


def _every_change(
    statement: ast.stmt, block: Sequence[ast.stmt], parent: ast.AST, at: Context
) -> Iterator[SmallChange]:
    snippet = at.snippet
    field = main_field(statement)
    for root in [getattr(statement, field), *targets_of(statement)] if field else []:
        for node in _expressions(root):
            start, end = snippet.span(node)
            # Every line keeps its number.
            breaks = snippet.text.count("\n", start, end)
            for cost, text in options_for(node, at):
                padding = "\n" * (breaks - text.count("\n"))
                yield SmallChange(cost, snippet, statement, start, end, f"({text}{padding})")
    if field:
        yield from _exchanges(statement, getattr(statement, field), at)
    start, end = snippet.span(statement)
    for cost, text in rewritings_of(statement, block, parent, at):
        padding = "\n" * (snippet.text.count("\n", start, end) - text.count("\n"))
        yield SmallChange(
            cost, snippet, statement, start, end, text + padding, cost <= EVIDENT_SLIP
        )
    yield from _moves(statement, block, parent, snippet)


def _exchanges(statement: ast.stmt, root: ast.expr, at: Context) -> Iterator[SmallChange]:
    """Two variables are each in the other's place, or one stands for another all along the line."""
    snippet, (start, end) = at.snippet, at.snippet.span(root)
    names = [node for node in _expressions(root) if at.text(node) in at.atoms]
    names.sort(key=snippet.span)

    def renamed(cost: float, new: dict[ast.expr, str]) -> SmallChange:
        text, shift = at.text(root), -start
        for node in filter(new.__contains__, names):
            first, last = snippet.span(node)
            text = text[: first + shift] + new[node] + text[last + shift :]
            shift += len(new[node]) - (last - first)
        return SmallChange(cost, snippet, statement, start, end, text)

    for a, b in itertools.combinations(names[:MOST_EXCHANGED], 2):
        if at.text(a) != at.text(b) and kind_of(at.value(a)) == kind_of(at.value(b)):
            yield renamed(1.5, {a: at.text(b), b: at.text(a)})
    for name in dict.fromkeys(map(at.text, names)):
        uses = [node for node in names if at.text(node) == name]
        for atom, value in at.atoms.items() if len(uses) > 1 else ():
            if atom != name and kind_of(value) == kind_of(at.atoms[name]):
                yield renamed(1.7 - at.discount(atom), dict.fromkeys(uses, atom))


def _expressions(node: ast.AST) -> Iterator[ast.expr]:
    """Those that can be changed by themselves. An index with slices is changed as a whole."""
    is_index = isinstance(node, ast.Tuple) and any(isinstance(n, ast.Slice) for n in node.elts)
    if isinstance(node, ast.JoinedStr):
        return
    if (
        isinstance(node, ast.expr)
        and not is_index
        and not isinstance(node, (ast.Slice, ast.Starred))
    ):
        yield node
    if not (isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from _expressions(child)


def _moves(
    statement: ast.stmt, block: Sequence[ast.stmt], parent: ast.AST, snippet: Snippet
) -> Iterator[SmallChange]:
    """It changes places with the next, or is indented once more or once less."""
    index = block.index(statement)
    start, end = snippet.span(statement)
    line_start = snippet.text.rfind("\n", 0, start) + 1
    indent, text = snippet.text[line_start:start], snippet.text[start:end]
    if indent.strip():
        return

    def at_level_of(other: ast.stmt) -> str:
        return textwrap.indent(textwrap.dedent(indent + text), _indent_of(other, snippet))

    if index + 1 < len(block):
        next_start, next_end = snippet.span(block[index + 1])
        between, following = snippet.text[end:next_start], snippet.text[next_start:next_end]
        yield SmallChange(1.8, snippet, statement, start, next_end, following + between + text)
    elif index and isinstance(parent, (*LOOPS, ast.If, ast.With)):
        yield SmallChange(1, snippet, statement, line_start, end, at_level_of(parent))
    if (
        hasattr(statement, "body")
        and index + 1 == len(block)
        and isinstance(parent, ast.FunctionDef)
    ):
        for name in dict.fromkeys(names_in(parent, ast.Store)):  # Nothing is returned after a loop.
            yield SmallChange(2, snippet, statement, end, end, f"\n{indent}return {name}")
    if index and isinstance(before := block[index - 1], (*LOOPS, ast.If)):
        yield SmallChange(1.3, snippet, statement, line_start, end, at_level_of(before.body[0]))
    if isinstance(parent, LOOPS) and not index and len(block) > 1:  # It belongs above the loop.
        loop_start = snippet.span(parent)[0]
        header = snippet.text[loop_start:line_start].rstrip()
        moved = f"{at_level_of(parent).lstrip()}\n{_indent_of(parent, snippet)}{header}"
        yield SmallChange(1.8, snippet, statement, loop_start, end, moved)


def _indent_of(statement: ast.stmt, snippet: Snippet) -> str:
    line = snippet.lines[statement.lineno - 1]
    return line[: len(line) - len(line.lstrip())]

"""Puts solution markers around all of a file's code that students are not meant to get."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from autograder.course.syntax import FUNCTIONS, bound_by
from autograder.kit.recording.statements import first_line

BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
IMPORTS = (ast.Import, ast.ImportFrom)


def regions_in(lines: list[str], kind: str) -> list[range]:
    """The indices of each region's lines, markers included. Raises ValueError on a lone marker."""
    marker = re.compile(rf"\s*(?:#+|=+)\s*(BEGIN|END)[\s_-]*{kind}", re.IGNORECASE)
    found = [(i, match[1].upper()) for i, line in enumerate(lines) if (match := marker.match(line))]
    if [word for _, word in found] != ["BEGIN", "END"] * (len(found) // 2):
        raise ValueError(f"a BEGIN {kind} or END {kind} line has no partner")
    return [range(a, b + 1) for (a, _), (b, _) in zip(found[::2], found[1::2], strict=True)]


def span_of(node: ast.stmt) -> range:
    """The indices of its lines, decorators included."""
    first = first_line(node)
    return range(first - 1, node.end_lineno or first)


@dataclass
class Needs:
    """What the tests and the instructor ask of the solutions."""

    # Top-level names that students must define, and any attribute that a test mentions.
    tested: set[str]
    attributes: set[str]
    # Top-level names, and Class.method, whose code students get.
    given: set[str] = field(default_factory=set)
    # Modules, and names from other files, that no student will have.
    unavailable: set[str] = field(default_factory=set)


class Withholding:
    """The markers that a file has already are kept inside definitions, and redone outside."""

    def __init__(self, source: str) -> None:
        """Raises SyntaxError or ValueError."""
        self._lines, self.tree = source.split("\n"), ast.parse(source)
        # By line, what goes above it.
        self._above: dict[int, list[str]] = {}
        self._changed: dict[int, str | None] = {}
        self._outer: list[range] = []
        self._inner: list[range] = []
        for region in regions_in(self._lines, "SOLUTION"):
            code = (self._lines[i] for i in region[1:-1] if self._lines[i].strip()[:1] not in "#")
            indent = _indent(next(code, self._lines[region[0]]))
            (self._inner if indent else self._outer).append(region)
            self._changed[region[0]] = indent + BEGIN if indent else None
            self._changed[region[-1]] = indent + END if indent else None
        self.withheld: list[str] = []

    @property
    def has_markers(self) -> bool:
        return bool(self._inner or self._outer)

    def is_marked(self, node: ast.stmt) -> bool:
        """Whether it stands between the instructor's markers, or holds some."""
        return self._holds_markers(node) or any(node.lineno - 1 in r for r in self._outer)

    def text(self, needs: Needs, is_given: Callable[[ast.stmt], bool], hint: str = "") -> str:
        """`hint` is a comment for the place of withheld statements that leave no stub."""
        start, declared = 0, set[str]()
        for node in self.tree.body:
            names, lines = sorted(bound_by([node])), range(start, self._end_of(node))
            if isinstance(node, IMPORTS):
                self._import(node, needs)
            elif self._holds_markers(node) or _is_docstring(node) or is_given(node):
                pass
            elif isinstance(node, (*FUNCTIONS, ast.ClassDef)) and node.name in needs.tested:
                self._definition(node, needs, keeps_docstring=not self.is_marked(node))
            else:
                stubs = [f"{n} = ..." for n in names if n in needs.tested and n not in declared]
                self._drop(lines, stubs or [hint] * bool(hint))
                is_a_script = isinstance(node, ast.If)
                self.withheld += [n for n in names if n not in needs.tested and not is_a_script]
                hint = ""
            start, declared = max(start, lines.stop), declared | {*names}
        self._drop_comments_left(start)
        return self._joined()

    def _holds_markers(self, node: ast.stmt) -> bool:
        return any(node.lineno - 1 < region[0] < self._end_of(node) for region in self._inner)

    def _end_of(self, node: ast.stmt) -> int:
        """Comments that are indented below it belong to it, and so does a last marker."""
        end = span_of(node).stop
        for index in range(end, len(self._lines)):
            line = self._changed.get(index) or self._lines[index]
            if line.lstrip()[:1] == "#" and len(_indent(line)) > node.col_offset:
                end = index + 1
            elif line.strip():
                break
        return end

    def _import(self, node: ast.Import | ast.ImportFrom, needs: Needs) -> None:
        module = (getattr(node, "module", "") or "").rpartition(".")[2]
        names = {alias: alias.name.rpartition(".")[2] for alias in node.names}
        lost = [a for a in names if needs.unavailable & {module, names[a], f"{module}.{names[a]}"}]
        if lost or self.is_marked(node):
            node.names = [alias for alias in node.names if lost and alias not in lost]
            self._drop(span_of(node), [ast.unparse(node)] if node.names else [])
            node.names = list(names)

    def _definition(
        self,
        node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef,
        needs: Needs,
        keeps_docstring: bool,
    ) -> None:
        body = node.body[keeps_docstring and _is_docstring(node.body[0]) :]
        if isinstance(node, ast.ClassDef):
            self._members(node, body, needs)
        elif body:
            self._body(node, body)

    def _body(self, function: ast.FunctionDef | ast.AsyncFunctionDef, body: list[ast.stmt]) -> None:
        first = span_of(body[0]).start
        head = self._lines[first].encode()[: body[0].col_offset].decode()
        if head.strip():  # It is on the line of the `def`.
            indent = _indent(self._lines[function.lineno - 1]) + "    "
            code = self._lines[first][len(head) :]
            self._changed[first] = f"{head.rstrip()}\n{indent}{BEGIN}\n{indent}{code}"
        else:
            indent = head
            while self._lines[first - 1].strip()[:1] in "#" and first > function.lineno:
                first -= 1
            self._above.setdefault(first, []).append(indent + BEGIN)
        self._above.setdefault(self._end_of(function), []).insert(0, indent + END)

    def _members(self, owner: ast.ClassDef, body: list[ast.stmt], needs: Needs) -> None:
        start, is_empty = span_of(body[0]).start if body else 0, len(body) == len(owner.body)
        is_enum = any(re.search("Enum|Flag", ast.unparse(base)) for base in owner.bases)
        for node in body:
            names, indent = bound_by([node]), _indent(self._lines[node.lineno - 1])
            is_private = all(re.fullmatch(r"_\w*(?<!__)", name) for name in names)
            is_definition = isinstance(node, (*FUNCTIONS, ast.ClassDef))
            is_field = isinstance(node, ast.AnnAssign) or not names
            if {f"{owner.name}.{name}" for name in names} & needs.given or is_field:
                is_empty = False
            elif names & needs.attributes or is_definition and not is_private:
                is_empty = False
                if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                    self._definition(node, needs, keeps_docstring=True)
                elif not (is_enum or isinstance(getattr(node, "value", None), ast.Constant)):
                    stubs = [f"{indent}{name} = ..." for name in sorted(names)]
                    self._drop(range(start, self._end_of(node)), stubs)
            elif node.lineno > owner.lineno:
                filler = [f"{indent}pass"]
                self._drop(
                    range(start, self._end_of(node)), filler * (is_empty and node is body[-1])
                )
                self.withheld += [f"{owner.name}.{name}" for name in sorted(names)]
            start = self._end_of(node)

    def _drop(self, lines: range, in_its_place: list[str]) -> None:
        """A region at the margin leaves nothing in the stub, even inside a class."""
        first = next((i for i in lines if self._lines[i].strip()), None)
        if first is not None:
            self._above.setdefault(first, []).extend([*in_its_place, BEGIN])
            self._above.setdefault(lines.stop, []).insert(0, END)

    def _drop_comments_left(self, start: int) -> None:
        """Those after the last statement may be old versions of the solution."""
        left = range(start, len(self._lines))
        is_marked = not self.has_markers or any(i in r for r in self._outer for i in left)
        if is_marked and any(self._lines[i].strip() and i not in self._changed for i in left):
            self._drop(left, [])

    def _joined(self) -> str:
        def lines() -> Iterator[str]:
            for index, line in enumerate([*self._lines, ""]):
                yield from self._above.get(index, [])
                if (text := self._changed.get(index, line)) is not None:
                    yield text

        return re.sub(rf"(?m)^{END}\n(\n*){BEGIN}\n", r"\1", "\n".join(lines())).strip("\n") + "\n"


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)

"""Runs the student's code with a watch on its statements: what each computes, and from what."""

import __future__

import ast
import sys
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from types import CodeType, FrameType
from typing import Any, NamedTuple

from .snippets import Position, Snippet, blocks_in, main_field, names_in
from .summaries import Summary, size_of, summaries_of

# The name of the tracer in the student's module.
TRACER = "__tracer__"
# A fault shows in the first turns of a loop.
MOST_EXECUTIONS = 400
MOST_PROBES_OF_A_LINE = 2
OPERATIONS = (ast.Call, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.Subscript)
WATCHED = (*OPERATIONS, ast.Name, ast.Attribute, ast.IfExp, ast.ListComp, ast.List)


class Runaway(BaseException):
    """The code has gone beyond its limits. `except Exception` must not hide it."""


class TrialLimits(NamedTuple):
    statements: int
    # The entries of the largest value. One that doubles in a loop would soon fill the memory.
    largest: int


@dataclass(eq=False)
class Execution:
    """One run of one statement."""

    statement: Position
    frame: FrameType
    # The executions that set the variables which it reads.
    sources: list["Execution"]
    variables: dict[str, Any]
    value: Any = None
    results: list[Summary] = field(default_factory=list)
    has_ended: bool = False
    # The calls, operators and indices in it. With none, it only hands values on.
    operations: int = 0


class StepCounter:
    """Counts the statements that run, and sums up the first values of a few lines."""

    def __init__(self, allowed: TrialLimits, probed: Collection[tuple[int, int]] = ()) -> None:
        self.steps = self.largest = 0
        self.probes: list[Summary] = []
        self._allowed = allowed
        self._probes_left = dict.fromkeys(probed, MOST_PROBES_OF_A_LINE)

    def begin(self, statement: Position) -> Any:
        self.steps += 1
        if self.steps > self._allowed.statements:
            raise Runaway
        return statement

    def measure(self, value: Any) -> None:
        self.largest = max(self.largest, size_of(value))
        if self.largest > self._allowed.largest:
            raise Runaway

    def end(self, begun: Any, value: Any) -> Any:
        self.measure(value)
        if self._probes_left.get(line := begun[:2]):
            self._probes_left[line] -= 1
            self.probes += summaries_of(value)
        return value

    def stored(self, statement: Position, value: Any) -> None:
        """Told of a variable that a statement has changed in place."""
        self.end(statement, value)


class Tracer(StepCounter):
    """Keeps each execution, and the latest value of each expression."""

    def __init__(self, allowed: TrialLimits, snippets: Collection[Snippet]) -> None:
        super().__init__(allowed)
        # In the order of their ending. Those that an exception cut short are in `running`.
        self.executions: list[Execution] = []
        self.running: list[Execution] = []
        self.samples: dict[Position, Any] = {}
        # Of each statement and expression, all the values that it has had.
        self.history: dict[Position, list[Summary]] = defaultdict(list)
        self._flows = {
            snippet.position(statement): _flow(statement)
            for snippet in snippets
            for block in blocks_in(snippet.node)
            for statement in block
            if main_field(statement)
        }
        self._setters: dict[tuple[FrameType | None, str], Execution] = {}

    def begin(self, statement: Position) -> Execution | None:
        if (
            super().begin(statement)
            and self.steps > MOST_EXECUTIONS
            or statement not in self._flows
        ):
            return None
        frame, sources = sys._getframe(1), []
        frames = [execution.frame for execution in self.running]
        if frame in frames:  # The code has caught an exception, and goes on.
            del self.running[frames.index(frame) :]
        for name in self._flows[statement].reads:
            if setter := self._setters.get(_variable(frame, name)):
                sources.append(setter)
            elif self.running and name in frame.f_code.co_varnames:  # An argument of a helper.
                sources += self.running[-1].sources
        self.running.append(
            Execution(statement, frame, [*dict.fromkeys(sources)], {**frame.f_locals})
        )
        return self.running[-1]

    def end(self, begun: Execution | None, value: Any) -> Any:
        self.measure(value)
        if begun in self.running:
            del self.running[self.running.index(begun) :]
            flow = self._flows[begun.statement]
            begun.value, begun.results, begun.has_ended = value, summaries_of(value), True
            self._setters |= {_variable(begun.frame, name): begun for name in flow.writes}
            self.history[begun.statement] += begun.results
            begun.operations = flow.operations
            if flow.returns and self.running:
                self.running[-1].sources.append(begun)
            self.executions.append(begun)
        return value

    def stored(self, statement: Position, value: Any) -> None:
        self.measure(value)
        if self.steps <= MOST_EXECUTIONS and self.executions[-1].statement == statement:
            self.executions[-1].results = summaries_of(value)
            self.history[statement] += self.executions[-1].results

    def saw(self, expression: Position, value: Any) -> Any:
        self.samples[expression] = value
        if self.steps <= MOST_EXECUTIONS and len(self.history[expression]) < MOST_EXECUTIONS:
            self.history[expression] += summaries_of(value)
        return value


@dataclass(frozen=True)
class _Flow:
    reads: list[str]
    writes: list[str]
    returns: bool
    operations: int


def _flow(statement: ast.stmt) -> _Flow:
    expression, targets = getattr(statement, main_field(statement)), targets_of(statement)
    reads = [name for part in (expression, *targets) for name in names_in(part)]
    writes = [name for target in targets for name in names_in(target, ast.Store)]
    writes += changed_in_place(statement)
    reads += writes if isinstance(statement, ast.AugAssign) else []
    operations = sum(isinstance(node, OPERATIONS) for node in ast.walk(expression))
    operations += isinstance(statement, ast.AugAssign)
    return _Flow([*dict.fromkeys(reads)], writes, isinstance(statement, ast.Return), operations)


def changed_in_place(statement: ast.stmt) -> list[str]:
    """The x of `x[i] = ...` or of `x.append(...)`."""
    changed = [each.value for each in targets_of(statement) if isinstance(each, ast.Subscript)]
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            changed.append(owner)
    return [name for part in changed for name in [*names_in(part)][:1]]


def targets_of(statement: ast.stmt) -> list[ast.expr]:
    target = getattr(statement, "target", None)
    return [target] if target else getattr(statement, "targets", [])


def _variable(frame: FrameType, name: str) -> tuple[FrameType | None, str]:
    return None if "." in name else frame, name


def instrumented(snippet: Snippet, path: str, sees_expressions: bool) -> CodeType:
    """The snippet's code, with calls to the tracer. Raises SyntaxError."""
    module = ast.parse(snippet.text)
    for block in list(blocks_in(module.body[0])):
        block[:] = [part for each in block for part in _watched(each, snippet, sees_expressions)]
    flags = __future__.annotations.compiler_flag  # The student's file may rely on it.
    code: CodeType = compile(module, path, "exec", flags, dont_inherit=True)
    return code


def _watched(statement: ast.stmt, snippet: Snippet, sees_expressions: bool) -> list[ast.stmt]:
    position, name = snippet.position(statement), main_field(statement)
    begin = _tell("begin", statement, position)
    if isinstance(statement, (ast.Pass, ast.Continue)):  # Or a loop of them would not be counted.
        return [ast.copy_location(ast.Expr(begin), statement), statement]
    if not name:
        return [statement]
    if sees_expressions:
        watcher = _ExpressionWatcher(snippet)
        for target in targets_of(statement):
            watcher.visit(target)
        setattr(statement, name, watcher.visit(getattr(statement, name)))
    setattr(statement, name, _tell("end", statement, begin, getattr(statement, name)))
    if isinstance(statement, ast.AugAssign) and isinstance(statement.target, ast.Name):
        variable = ast.copy_location(ast.Name(statement.target.id, ast.Load()), statement)
        stored = _tell("stored", statement, position, variable)
        return [statement, ast.copy_location(ast.Expr(stored), statement)]
    return [statement]


class _ExpressionWatcher(ast.NodeTransformer):
    def __init__(self, snippet: Snippet) -> None:
        self._snippet = snippet

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.JoinedStr):
            return node
        self.generic_visit(node)
        if isinstance(node, WATCHED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return _tell("saw", node, self._snippet.position(node), node)
        return node


def _tell(method: str, at: ast.stmt | ast.expr, *arguments: Any) -> ast.expr:
    place: Any = {
        "lineno": at.lineno,
        "col_offset": 0,
        "end_lineno": at.lineno,
        "end_col_offset": 0,
    }
    function = ast.Attribute(ast.Name(TRACER, ast.Load(), **place), method, ast.Load(), **place)
    nodes = [
        each if isinstance(each, ast.expr) else ast.Constant(each, **place) for each in arguments
    ]
    return ast.Call(function, nodes, [], **place)

"""Replays a few traced statements with one of them changed, which is far quicker than a test."""

import ast
import functools
import re
from collections.abc import Mapping, Sequence
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from ..recording.tensors import is_tensor, without_gradients
from .snippets import Position, Snippet, main_field
from .summaries import Summary, summaries_of
from .tracing import Execution, targets_of

# A call that gives another value when it is replayed.
USES_UP = re.compile(r"\b(pop\w*|next|read\w*)\(")


class Preview(NamedTuple):
    # Of the changed statement, and what else tells two of its values apart.
    own: tuple[Summary, ...]
    form: str
    # Of the statements that follow from it.
    later: tuple[Summary, ...]


class Previewer:
    def __init__(
        self,
        path: Sequence[Execution],
        statements: Mapping[Position, ast.stmt],
        snippet: Snippet,
        module: Mapping[str, Any],
    ) -> None:
        """`path` is an execution of the statement to change, then some that follow from it."""
        self._statements, self._snippet, self._module = statements, snippet, module
        self.path = list(path)
        self.original: Preview | None = None
        # Variables may have been changed in place since the trace, or a value may be random.
        while self.path and not self._repeats_the_trace():
            self.path.pop()

    def of(self, expression: str) -> Preview | None:
        """With this in the place of the statement's main expression. None if that raises."""
        set_by: dict[Execution, dict[str, Any]] = {}
        values: list[Any] = []
        try:
            for execution in self.path:
                statement = self._statements[execution.statement]
                scope = {**self._module, **execution.variables}
                for source in execution.sources:
                    scope |= set_by.get(source, {})
                is_changed = execution.statement == self.path[0].statement
                code = _compiled(expression if is_changed else self._expression(statement), "eval")
                with without_gradients():
                    values.append(scope.setdefault("__value__", eval(code, scope)))
                    exec(
                        _compiled(_assignment(statement), "exec"),
                        scope,
                        set_by.setdefault(execution, {}),
                    )
            own = tuple(summaries_of(values[0]))
            return Preview(own, _form(values[0], expression), _witnesses(values[1:]))
        except Exception:
            return None

    def _repeats_the_trace(self) -> bool:
        first, last = self.path[0], self.path[-1]
        statement = self._statements[first.statement]
        if isinstance(statement, ast.Expr):  # It is there for its effect.
            return False
        if USES_UP.search(self._expression(statement)):
            return False
        self.original = self.of(self._expression(statement))
        if self.original is None or not last.has_ended:
            return self.original is None and not last.has_ended
        traced = [execution.value for execution in self.path]
        own = tuple(summaries_of(traced[0]))
        return (self.original.own, self.original.later) == (own, _witnesses(traced[1:]))

    def _expression(self, statement: ast.stmt) -> str:
        return f"({self._snippet.text_of(getattr(statement, main_field(statement)))})"


def _witnesses(values: Sequence[Any]) -> tuple[Summary, ...]:
    return tuple(summary for value in values[-2:] for summary in summaries_of(value))


@functools.lru_cache(maxsize=256)
def _assignment(statement: ast.stmt) -> str:
    """What the statement does with its value, as far as that changes no object."""
    for target in targets_of(statement) if not isinstance(statement, ast.For) else ():
        if not any(isinstance(node, (ast.Attribute, ast.Subscript)) for node in ast.walk(target)):
            value: ast.expr = ast.Name("__value__")
            if isinstance(statement, ast.AugAssign):
                value = ast.BinOp(target, statement.op, value)
            return f"{ast.unparse(target)} = {ast.unparse(value)}"
    return ""


@functools.lru_cache(maxsize=64)
def _compiled(text: str, mode: str) -> CodeType:
    code: CodeType = compile(text, "<preview>", mode, dont_inherit=True)
    return code


def _form(value: Any, expression: str) -> str:
    """What a summary leaves out. An object of any other kind is known by its expression."""
    if isinstance(value, (list, tuple)):
        items = [_form(item, expression) for item in value[:10]]
        return f"{type(value).__name__} {len(value)} {items}"
    if is_tensor(value):
        return f"{value.dtype} {value.is_contiguous()}"
    if isinstance(value, (float, np.ndarray)):
        return type(value).__name__
    return repr(value) if value is None or isinstance(value, (int, str, range)) else expression

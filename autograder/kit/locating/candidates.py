"""Puts all the changes of a version in the order in which they are worth a test."""

import ast
import heapq
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ..recording.tensors import is_module
from .changes import SmallChange, changes_of
from .context import Context, Surroundings
from .previews import Preview, Previewer
from .snippets import DEFINITIONS, Snippet, main_field
from .suspects import DOUBTFUL, Suspicion
from .tracing import Tracer
from .trials import Trials, Version

# Added to the cost of a change whose preview shows no promise, and again if it shows no difference.
NO_PROMISE = 0.5
NO_DIFFERENCE = 1.5


class Fault(Enum):
    """What the failing test objects to."""

    VALUES = auto()
    # A gradient, a changed argument or a device.
    NOT_IN_VALUES = auto()
    OTHER = auto()


@dataclass(frozen=True)
class RankedChange:
    change: SmallChange
    cost: float
    previewer: Previewer


class Candidates:
    def __init__(
        self, trials: Trials, version: Version, trace: Tracer, suspicion: Suspicion, fault: Fault
    ) -> None:
        self._trials, self._suspicion, self._fault = trials, suspicion, fault
        self._runs = Counter(execution.statement for execution in suspicion.executions)
        surroundings = Surroundings(version, trace.samples)
        found = (each for snippet in version for each in self._of(snippet, surroundings))
        self._all = sorted(found, key=lambda candidate: candidate.cost)

    def in_order(
        self, is_wanted: Callable[[SmallChange], bool], steps: int
    ) -> Iterator[tuple[SmallChange, Preview | None]]:
        """A change with a promising preview comes at once. The others share half of the steps."""
        trials, start, spent_on_others = self._trials, self._trials.steps, 0
        ahead = deque(enumerate(each for each in self._all if is_wanted(each.change)))
        others: list[tuple[float, int, SmallChange, Preview | None]] = []
        while (ahead or others) and (spent := trials.steps - start) < steps:
            if others and (not ahead or 2 * spent_on_others < spent):
                yield heapq.heappop(others)[2:]
                spent_on_others += trials.steps - start - spent
                continue
            number, candidate = ahead.popleft()
            change, cost, original = candidate.change, candidate.cost, candidate.previewer.original
            if not (candidate.previewer.path and change.expression):
                heapq.heappush(others, (cost, number, change, None))
            elif (preview := self._preview(candidate)) and self._is_promising(preview, original):
                yield change, preview
            elif preview:
                cost += NO_PROMISE + NO_DIFFERENCE * (
                    preview == original and self.shows_all(change)
                )
                heapq.heappush(others, (cost, number, change, preview))

    def shows_all(self, change: SmallChange) -> bool:
        """Whether two changes of this statement with equal previews give the same result."""
        return self._fault == Fault.VALUES and self._runs[change.position] == 1

    def _is_promising(self, preview: Preview, original: Preview | None) -> bool:
        if self._fault == Fault.NOT_IN_VALUES:
            return bool(original and preview.own and preview.own == original.own)
        if self._suspicion.first is None and preview.own and preview != original:
            # Every value is right, so the wrong one may have been returned.
            return all(map(self._suspicion.is_landmark, preview.own))
        return any(map(self._suspicion.is_news, preview.own + preview.later))

    def _preview(self, candidate: RankedChange) -> Preview | None:
        preview = candidate.previewer.of(candidate.change.expression)
        self._trials.steps += 1 + len(candidate.previewer.path) * bool(preview)
        return preview

    def _of(self, snippet: Snippet, surroundings: Surroundings) -> Iterator[RankedChange]:
        module, placed = self._trials.variables_of(snippet), list(_statements(snippet))
        statements = {snippet.position(each): each for each, _block, _parent in placed}
        for statement, block, parent in placed:
            suspect = self._suspicion.suspects.get(snippet.position(statement))
            is_elif = isinstance(statement, ast.If) and block is getattr(parent, "orelse", None)
            if not (suspect or is_elif or statement is snippet.node) and main_field(statement):
                continue  # It never ran.
            is_control = not suspect or hasattr(statement, "body")
            cost = suspect.cost if suspect else DOUBTFUL
            # Right values clear neither a condition, nor a layer, whose options may not show yet.
            is_layer = suspect and is_module(suspect.execution.value)
            if is_control or is_layer or self._fault == Fault.NOT_IN_VALUES:
                cost = min(cost, DOUBTFUL)
            path = self._suspicion.path_from(suspect.execution) if suspect else []
            at = Context(snippet, path[0].variables if path else {}, module, surroundings)
            previewer = Previewer(path[:1] if is_control else path, statements, snippet, module)
            for change in changes_of(statement, block, parent, at):
                yield RankedChange(change, cost * (not change.is_evident) + change.cost, previewer)


def _statements(snippet: Snippet) -> Iterator[tuple[ast.stmt, Sequence[ast.stmt], ast.AST]]:
    """Each statement that can be changed, with the block that holds it and that block's owner."""
    for parent in ast.walk(ast.Module([snippet.node], [])):
        for name in ("body", "orelse", "finalbody"):
            block = getattr(parent, name, [])
            for statement in block if isinstance(block, list) else ():
                is_docstring = isinstance(statement, ast.Expr) and not main_field(statement)
                if not isinstance(statement, DEFINITIONS) and not is_docstring:
                    yield statement, block, parent

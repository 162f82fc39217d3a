"""Reads a trace: which statements are cleared, and where the values first go wrong."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from .snippets import Position
from .summaries import Summary, is_among, pooled
from .tracing import Execution, Tracer

# The cost that a statement adds to each change of it. The search tries cheap changes first.
FIRST_WRONG = 0.0
FEEDS_IT = 0.5
DOUBTFUL = 1.0
EACH_STEP_AWAY = 0.2
NEXT_TO_IT = 1.2
CLEARED = 2.5
LONGEST_PATH = 7
MANY_OPERATIONS = 3


@dataclass(frozen=True)
class Suspect:
    cost: float
    execution: Execution


class Suspicion:
    """An execution is cleared if a value that a right answer computes follows from it."""

    def __init__(self, trace: Tracer, landmarks: Collection[int]) -> None:
        self._landmarks = landmarks
        self.executions = [*trace.executions, *trace.running[::-1]]
        self.crash = trace.running[-1] if trace.running else None
        self._seen = {code for each in trace.history.values() for s in each for code in s[:2]}
        # A loop computes piece by piece what another answer computes at once.
        in_pieces = {
            statement
            for statement, pieces in trace.history.items()
            if len(pieces) > 1 and (whole := pooled(pieces)) and is_among(whole, landmarks)
        }
        computed = [execution for execution in trace.executions if execution.operations]
        self.cleared = ancestry(e for e in computed if self._is_known(e, exactly=True))
        self.cleared |= {e for e in trace.executions if self._is_known(e, exactly=True)}
        self.right = self.cleared | ancestry(
            e for e in computed if e.statement in in_pieces or self._is_known(e, exactly=False)
        )
        unknown = [e for e in trace.executions if e not in self.right and _telling(e) and landmarks]
        # Masks and indices vary most with style, so they count only where all values are whole.
        self.wrong = [e for e in unknown if not all(s.is_whole for s in _telling(e))] or unknown
        self.first = next(iter(self.wrong), self.crash)
        self.suspects = self._ranked()

    def is_news(self, summary: Summary) -> bool:
        """Whether a right answer computes this value, and the student's code did not."""
        codes = [summary.layout] if summary.is_whole else summary[:2]
        return summary.is_telling and any(
            is_among(code, self._landmarks) and not is_among(code, self._seen) for code in codes
        )

    def is_landmark(self, summary: Summary) -> bool:
        return is_among(summary.layout, self._landmarks)

    def is_first_at_fault(self) -> bool:
        """Whether the first wrong value is unlikely to come from a fault in what it was given."""
        if not (first := self.first):
            return False
        earlier = self.executions[: self.executions.index(first)]
        was_right_once = any(each.statement == first.statement for each in earlier)
        doubts = any(map(_telling, ancestry(first.sources) - self.cleared))
        has_room_for_a_fault = not first.sources or first.operations >= MANY_OPERATIONS
        is_whole = all(summary.is_whole for summary in first.results)
        return has_room_for_a_fault and not (was_right_once or doubts or is_whole)

    def is_right_before(self, statement: Position) -> bool:
        """Whether values are computed before this statement, and all are known to be right."""
        before = list(itertools.takewhile(lambda e: e.statement != statement, self.executions))
        telling = [execution for execution in before if _telling(execution)]
        return bool(telling) and all(execution in self.cleared for execution in telling)

    def path_from(self, start: Execution) -> list[Execution]:
        """`start`, and what follows from it in its function, up to a crash or a wrong value."""
        following = [start]
        for execution in self.executions[self.executions.index(start) + 1 :]:
            follows = any(source in following for source in execution.sources)
            if execution.frame is start.frame and (
                follows or execution.statement == start.statement
            ):
                following.append(execution)
        wrong = [each for each in following if each in self.wrong or not each.has_ended]
        # The first unknown value may be a matter of style, so the next is the better witness.
        needed = ancestry(wrong[:2][-1:]) | {start}
        return [each for each in following if each in needed][:LONGEST_PATH]

    def _is_known(self, execution: Execution, exactly: bool) -> bool:
        codes = [s.layout if exactly or s.is_whole else s.contents for s in _telling(execution)]
        return bool(codes) and all(is_among(code, self._landmarks) for code in codes)

    def _ranked(self) -> dict[Position, Suspect]:
        ends = [each for each in (self.first, self.crash) if each] or self.executions[-1:]
        feeding = ancestry(ends)
        direct = {source for end in ends for source in end.sources}
        later = list(dict.fromkeys(e.statement for e in self.wrong))
        found: dict[Position, Suspect] = {}
        # Of a statement's executions that are equally suspect, the last before the fault.
        fault = self.executions.index(ends[0]) if ends else 0
        for execution in self.executions[:fault][::-1] + self.executions[fault:]:
            if execution in ends:
                cost = FIRST_WRONG
            elif execution in self.cleared and _telling(execution):
                cost = NEXT_TO_IT if execution in direct else CLEARED
            elif execution in feeding:
                is_right = execution in self.right and execution not in direct
                cost = NEXT_TO_IT if is_right else FEEDS_IT
            elif execution in self.wrong:
                cost = min(FEEDS_IT + EACH_STEP_AWAY * later.index(execution.statement), NEXT_TO_IT)
            else:
                cost = CLEARED if execution in self.cleared else DOUBTFUL
            # With no wrong value in sight, the right ones clear little.
            cost = cost if self.first else min(cost, NEXT_TO_IT)
            if execution.statement not in found or cost < found[execution.statement].cost:
                found[execution.statement] = Suspect(cost, execution)
        return found


def _telling(execution: Execution) -> list[Summary]:
    return [summary for summary in execution.results if summary.is_telling]


def ancestry(executions: Iterable[Execution]) -> set[Execution]:
    """These, and all that they were computed from."""
    found, waiting = set(), list(executions)
    while waiting:
        if (execution := waiting.pop()) not in found:
            found.add(execution)
            waiting += execution.sources
    return found

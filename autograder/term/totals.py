"""From a student's grades to their total, and whether they are falling behind."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from autograder.course.model import Assignment
from autograder.gradebook.model import State, StudentResult
from autograder.gradebook.register import Person

# In percent.
LOW_TOTAL = 60
STEEP_FALL = 25


@dataclass(eq=False)
class Grade:
    """One assignment of one student."""

    assignment: Assignment
    # None for a student whom its results do not know.
    result: StudentResult | None
    now: datetime
    is_dropped: bool = False

    @property
    def state(self) -> str:
        """A state of the result, or for work that has not come in "missing" or "not due"."""
        if self.result and self.result.state != State.ABSENT:
            return self.result.state
        due = self.result.due if self.result else self.assignment.due
        return "not due" if due and due > self.now else "missing"

    @property
    def percent(self) -> float:
        return 100 * (self.result.score or 0) / self.result.max_score if self.result else 0

    @property
    def counts(self) -> bool:
        return self.state in (State.GRADED, "missing") and self.assignment.weight > 0

    @property
    def is_waiting(self) -> bool:
        is_open = self.state in (State.UNMARKED, State.HELD, State.FAULT)
        return is_open and self.assignment.weight > 0


@dataclass
class TermGrades:
    person: Person
    # In the order of their due dates.
    parts: list[Grade]
    # In percent. None while a grade is waited for, or if nothing counts.
    total: float | None

    @property
    def label(self) -> str:
        """An id to show. A student who is known only from Moodle has none that lasts."""
        return self.person.id or self.person.name or min(self.person.known_as.values())

    @property
    def slip_days_left(self) -> int | None:
        """After their last assignment: each result counts those before it."""
        left = (part.result.slip_days_left for part in self.parts if part.result)
        return min((days for days in left if days is not None), default=None)

    @property
    def has_zero_for_nothing(self) -> bool:
        return any(p.state == "missing" and p.counts and not p.is_dropped for p in self.parts)

    @property
    def worries(self) -> list[str]:
        return [*_worries([part for part in self.parts if part.counts], self.total)]


def standing_of(
    person: Person,
    assignments: Sequence[Assignment],
    results: Mapping[tuple[str, str], StudentResult],
    drop_lowest: int,
    now: datetime,
) -> TermGrades:
    """`results` are by assignment and id."""
    own = {name: results[name, id_] for name, id_ in person.known_as.items()}
    parts = [Grade(assignment, own.get(assignment.name), now) for assignment in assignments]
    counting = [part for part in parts if part.counts]
    if not counting or any(part.is_waiting for part in parts):
        return TermGrades(person, parts, None)
    droppable = [part for part in counting if not part.assignment.never_dropped]
    kept = _best(droppable, max(1, len(droppable) - drop_lowest))
    for part in droppable:
        part.is_dropped = part not in kept
    # A dropped assignment leaves its weight to those that could have been dropped.
    percents = {part: _mean(kept) if part in droppable else part.percent for part in counting}
    total = sum(part.assignment.weight * percents[part] for part in counting) / _weight(counting)
    return TermGrades(person, parts, round(total, 6))


def _best(parts: list[Grade], count: int) -> list[Grade]:
    """Those with the highest mean. With unequal weights, that need not be the highest ones."""
    kept = parts[:count]
    while parts:
        mean = _mean(kept)
        gains = {part: part.assignment.weight * (part.percent - mean) for part in parts}
        better = sorted(parts, key=lambda part: -gains[part])[:count]
        if _mean(better) <= mean + 1e-9:
            break
        kept = better
    return kept


def _weight(parts: Sequence[Grade]) -> float:
    return sum(part.assignment.weight for part in parts)


def _mean(parts: Sequence[Grade]) -> float:
    return sum(part.assignment.weight * part.percent for part in parts) / _weight(parts)


def _worries(counting: list[Grade], total: float | None) -> Iterator[str]:
    missing = [part for part in counting if part.state == "missing"]
    if len(missing) > 1 or missing and missing[0] is counting[-1]:
        yield f"Sent nothing for {', '.join(part.assignment.name for part in missing)}."
    elif len(counting) > 1 and _mean(counting[:-1]) - counting[-1].percent >= STEEP_FALL:
        before, last = _mean(counting[:-1]), counting[-1]
        yield f"Fell from {before:.0f}% to {last.percent:.0f}% in {last.assignment.name}."
    if total is not None and total < LOW_TOTAL:
        yield f"The total is under {LOW_TOTAL}%."

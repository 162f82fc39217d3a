"""Numbers and changes, spelled the same way in every report."""

from collections.abc import Mapping
from datetime import datetime

from autograder.course.model import BUNDLED, Assignment
from autograder.gradebook.changes import LATE_PENALTY
from autograder.gradebook.model import Attempt, Change, Points, StudentResult
from autograder.gradebook.outcome import Outcome
from autograder.gradebook.policy import local_time
from autograder.kit.text import due_text


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def as_typed(value: float | str | None) -> str:
    """For a box in a form, so with all its digits."""
    return repr(value).removesuffix(".0") if isinstance(value, float) else value or ""


def signed(value: float) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def moment(time: datetime) -> str:
    return due_text(time.isoformat())


def grade(points: Points | StudentResult) -> str:
    return points.state if points.score is None else number(points.score)


def causes(change: Change) -> str:
    def cause(name: str, gain: float) -> str:
        if name != LATE_PENALTY:
            return f"{name} {signed(gain)}"
        before, after = (number(-p.parts.get(name, 0)) for p in (change.before, change.after))
        return f"{name} {before} -> {after}"

    return ", ".join(cause(name, gain) for name, gain in change.parts.items())


def called(student: str, names: Mapping[str, str]) -> str:
    return f"{names[student]} ({student})" if names.get(student, student) != student else student


def told(attempt: Attempt, assignment: Assignment) -> str:
    """An attempt's points before the policy, its time and where it came from."""
    parts = [f"{number(attempt.result.test_score)} points" if attempt.has_a_grade else "no grade"]
    if (time := attempt.received.submitted_at) and not attempt.time_is_inherited:
        parts.append(f"handed in {moment(local_time(time, assignment))}")
    elif attempt.first_seen:
        parts.append(f"first seen {moment(local_time(attempt.first_seen, assignment))}")
    return ", ".join(parts) + (f", in {attempt.source}" if attempt.source else "")


def inputs_used(outcome: Outcome) -> list[str]:
    course, policy = outcome.assignment.course_path, outcome.policy
    bundled = " (the bundled course)" * (course.parent == BUNDLED)
    lines = [f"Course    {course}{bundled}, feedback in '{outcome.assignment.language}'"]
    if policy:
        lines.append(f"Policy    {policy if policy.exists() else f'none; looked for {policy}'}")
    return lines

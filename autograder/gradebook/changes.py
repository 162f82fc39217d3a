"""Who gained or lost what since the last finished run."""

from collections.abc import Mapping

from autograder.gradebook.model import Change, Points, StudentResult

LATE_PENALTY = "late penalty"


def points_of(result: StudentResult) -> Points:
    parts = {exercise.name: exercise.score for exercise in result.exercises}
    parts |= {each.name: each.score for each in result.marks if each.score is not None}
    parts |= {LATE_PENALTY: -result.late_penalty, "adjustment": result.adjustment}
    return Points(state=result.state, score=result.score, parts=parts)


def compare(before: Mapping[str, Points], after: Mapping[str, Points]) -> list[Change]:
    """The students in both whose grade or its parts differ, greatest loss first."""
    changes = [
        Change(student=student, before=before[student], after=points)
        for student, points in after.items()
        if student in before and before[student] != points
    ]
    changes = [change for change in changes if change.parts or _state_differs(change)]
    return sorted(changes, key=lambda change: (change.gain, change.student))


def _state_differs(change: Change) -> bool:
    return change.before.state != change.after.state

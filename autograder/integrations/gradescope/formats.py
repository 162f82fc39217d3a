"""The files that the autograder reads and writes."""

import json
from datetime import datetime
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel

from autograder.gradebook.model import StudentResult
from autograder.grading.results import ExerciseResult, skipped_in
from autograder.integrations.remarks import changes_to_score
from autograder.kit.i18n import _
from autograder.kit.statuses import Status
from autograder.kit.text import printable

SETTINGS = "settings.json"
LONGEST_OUTPUT = 10_000
# The default at the top level renders HTML, and messages quote the student's code.
AS_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


class Settings(BaseModel):
    format: Literal[1] = 1
    assignment: str
    language: str
    # Derived for this assignment. The course's secret stays with the instructor.
    seed: str


class _Dates(BaseModel):
    due_date: AwareDatetime | None = None


class _User(BaseModel):
    assignment: _Dates | None = None


class Metadata(BaseModel):
    """What we use of submission_metadata.json."""

    created_at: AwareDatetime
    assignment: _Dates | None = None
    users: list[_User] = []

    @property
    def due(self) -> datetime | None:
        """The due date with any extension. A group has the latest of its members'."""
        own = [u.assignment.due_date for u in self.users if u.assignment and u.assignment.due_date]
        return max(own, default=self.assignment.due_date if self.assignment else None)


def results_json(
    result: StudentResult, causes: list[str], seconds: float, confinement: str
) -> bytes:
    """Gradescope's results.json. `causes` say why some files could not be graded."""
    lines = [*changes_to_score(result), *skipped_in(result.exercises)]
    if causes:
        advice = _(
            "Some of your files could not be graded, so this score may be too low. Submit again, "
            "with one copy of each file: {files}."
        )
        files = ", ".join(dict.fromkeys(exercise.file for exercise in result.exercises))
        # A cause can end with advice for the instructor of `autograder grade`.
        lines += [advice.format(files=files), *(c.partition(" Name one under")[0] for c in causes)]
    return _encoded(
        score=result.score,
        output=_text("\n".join(lines)),
        execution_time=round(seconds),
        tests=[_test(number, e) for number, e in enumerate(result.exercises, start=1)],
        extra_data={"state": "held" if causes else "graded", "confinement": confinement},
    )


def unfinished_json() -> bytes:
    """The results for a grader that failed. Gradescope needs a score, so it says that 0 is none."""
    text = _(
        "The grader did not finish, so this is not your score. Submit again, and tell your "
        "instructor if it happens twice."
    )
    return _encoded(score=0, output=text, extra_data={"state": "fault"})


def _test(number: int, exercise: ExerciseResult) -> dict[str, Any]:
    return {
        "number": str(number),
        "name": exercise.name,
        "score": exercise.score,
        "max_score": exercise.max_score,
        "status": "passed" if exercise.status == Status.PASSED else "failed",
        "output": _text(exercise.message),
        "output_format": "text",
        "extra_data": {"status": exercise.status, "mistake": exercise.mistake},
    }


def _text(text: str) -> str:
    return printable(text[:LONGEST_OUTPUT]) + ("…" if len(text) > LONGEST_OUTPUT else "")


def _encoded(**results: Any) -> bytes:
    shown = {"visibility": "visible", "stdout_visibility": "hidden"}
    return json.dumps(results | AS_TEXT | shown, indent=1, allow_nan=False).encode()

"""The two stored formats: a student's result.json, and the folder's gradebook.json."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import BaseModel

from autograder.grading.results import ExerciseResult
from autograder.kit.statuses import Status
from autograder.submissions.model import LmsIds
from autograder.submissions.roster import RosterStudent


class State(StrEnum):
    GRADED = "graded"  # The only one with a score.
    HELD = "held"  # It waits for the instructor's decision.
    FAULT = "fault"  # The grader failed.
    EXCUSED = "excused"
    ABSENT = "absent"


class Received(BaseModel):
    """What is known about a submission, apart from its code."""

    digest: str
    taken: dict[str, str] = {}
    submitted_at: datetime | None = None
    marked_late: bool = False
    lms: LmsIds | None = None
    problems: list[str] = []
    notes: list[str] = []
    refusal: str | None = None


class StudentResult(BaseModel):
    format: Literal[1] = 1
    student: str
    name: str = ""
    assignment: str
    state: State = State.HELD
    # The grade, after the policy. None is "no grade", which is never the same as 0.
    score: float | None = None
    max_score: float
    # The sum over the exercises; None when no test ran.
    test_score: float | None = None
    due: datetime | None = None
    # None when there is no due date, or the time of submission is unknown.
    seconds_late: float | None = None
    late_penalty: float = 0
    adjustment: float = 0
    reason: str = ""
    exercises: list[ExerciseResult] = []
    # None for a student who sent nothing.
    submission: Received | None = None
    fault: str | None = None
    # How the tests ran. The fingerprint stands for the tests, rubric, seed and grader.
    confined: bool = True
    fingerprint: str = ""

    @property
    def settled(self) -> dict[str, ExerciseResult]:
        """The exercises by name, without the zeros for files that wait for the instructor."""
        waiting = self.submission is not None and bool(self.submission.problems)
        return {e.name: e for e in self.exercises if not (waiting and e.status == Status.MISSING)}

    @property
    def lms(self) -> LmsIds | None:
        return self.submission.lms if self.submission else None


class Points(BaseModel):
    """A student's grade and its parts, to compare with a later one."""

    state: State
    score: float | None
    parts: dict[str, float]


class Change(BaseModel):
    student: str
    before: Points
    after: Points

    @property
    def gain(self) -> float:
        if self.before.score is None or self.after.score is None:
            return 0
        return round(self.after.score - self.before.score, 6)

    @property
    def parts(self) -> dict[str, float]:
        before, after = self.before.parts, self.after.parts
        gains = {
            name: round(after.get(name, 0) - before.get(name, 0), 6) for name in before | after
        }
        return {name: gain for name, gain in gains.items() if gain}


class Gradebook(BaseModel):
    """What a results folder remembers between runs."""

    format: Literal[1] = 1
    assignment: str
    course: str = ""
    language: str = "en"
    policy: str | None = None
    roster: list[RosterStudent] = []
    # False from the start of a run until every file agrees with every other.
    complete: bool = False
    # Whom an unfinished run set out to grade.
    pending: list[str] = []
    # Students who sent nothing have no folder.
    absent: list[StudentResult] = []
    intake_notices: list[str] = []
    # The grades when a run last finished, and the latest differences between two such runs.
    points: dict[str, Points] = {}
    changes: list[Change] = []


def digest(files: Mapping[str, bytes]) -> str:
    hashes = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(repr(hashes).encode()).hexdigest()

"""The stored formats: a student's result.json and attempt.json, and the folder's gradebook.json."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from pathlib import PurePosixPath
from typing import Literal

from pydantic import BaseModel

from autograder.course.questions import RubricItem
from autograder.grading.results import ExerciseResult
from autograder.kit.statuses import Status
from autograder.submissions.model import LmsIds
from autograder.submissions.roster import RosterStudent


class State(StrEnum):
    GRADED = "graded"  # The only one with a score.
    UNMARKED = "unmarked"  # A question waits for a person's mark.
    HELD = "held"  # It waits for the instructor's decision.
    FAULT = "fault"  # The grader failed.
    EXCUSED = "excused"
    ABSENT = "absent"

    @property
    def is_tested(self) -> bool:
        """Whether what the tests gave will count."""
        return self in (State.GRADED, State.UNMARKED)


class Received(BaseModel):
    """What is known about a submission, apart from its code."""

    digest: str
    # As the LMS spells it.
    name: str = ""
    taken: dict[str, str] = {}
    submitted_at: datetime | None = None
    marked_late: bool = False
    lms: LmsIds | None = None
    problems: list[str] = []
    notes: list[str] = []
    refusal: str | None = None
    release: str = ""


class Marked(BaseModel):
    """What a person gave on a question, or made of an exercise."""

    name: str
    is_question: bool = False
    # None while a question is not marked.
    score: float | None = None
    max_score: float
    items: list[RubricItem] = []
    comment: str = ""


class StudentResult(BaseModel):
    format: Literal[1] = 1
    student: str
    name: str = ""
    # The name of their team, whose members share their attempts.
    team: str = ""
    assignment: str
    state: State = State.HELD
    # The grade, after the policy. None is "no grade", which is never the same as 0.
    score: float | None = None
    max_score: float
    # The sum over the exercises; None when no test ran.
    test_score: float | None = None
    # What the marks add to that, or take from it.
    by_hand: float = 0
    marks: list[Marked] = []
    # Which attempt this is about, and how many there are.
    attempt: int = 1
    attempts: int = 1
    # Both after the policy, and in the course's time zone.
    submitted_at: datetime | None = None
    due: datetime | None = None
    is_extended: bool = False
    # None when there is no due date, or the time of submission is unknown.
    seconds_late: float | None = None
    slip_days_used: int = 0
    # After this assignment. None for a student who has none in this course.
    slip_days_left: int | None = None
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
    def points(self) -> dict[str, float]:
        """By exercise and question, with the marks."""
        marked = {each.name: each.score for each in self.marks if each.score is not None}
        return {name: exercise.score for name, exercise in self.settled.items()} | marked

    @property
    def digest(self) -> str:
        return self.submission.digest if self.submission else ""

    @property
    def lms(self) -> LmsIds | None:
        return self.submission.lms if self.submission else None


class StoredCandidate(BaseModel):
    file: str
    path: str
    sha256: str

    @property
    def name(self) -> str:
        """Its name in the attempt's folder."""
        file = PurePosixPath(self.file)
        return f"{file.stem}-{self.sha256[:8]}{file.suffix}"


class Attempt(BaseModel):
    """One distinct submission of a student. Its files lie beside it."""

    format: Literal[1] = 1
    number: int
    # When the grader first read it, and in which download. Unknown for one that is rebuilt.
    first_seen: datetime | None = None
    source: str = ""
    # As it came, before any `use` in the policy.
    received: Received
    candidates: list[StoredCandidate] = []
    remarks_by_file: dict[str, list[str]] = {}
    # Whether it came with no time, and has that of the attempt before it.
    time_is_inherited: bool = False
    # Whether it was made from a result.json, and so has only the files that were graded.
    is_rebuilt: bool = False
    # What the tests gave, before the policy.
    result: StudentResult

    @property
    def has_a_grade(self) -> bool:
        sent = self.result.submission
        return bool(sent and sent.taken and not sent.problems) and bool(self.result.exercises)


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

    # A folder in format 1 has no attempts/, and the versions that wrote it would ignore them.
    format: Literal[1, 2] = 2
    assignment: str
    course: str = ""
    language: str = "en"
    # What course.yaml said then. Another `language` was asked for, and holds for later runs.
    course_language: str = ""
    # Tells one secret from another, and nothing about it.
    secret_id: str = ""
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

    @property
    def chosen_language(self) -> str | None:
        return self.language if self.language != self.course_language else None


def digest(files: Mapping[str, bytes]) -> str:
    hashes = [(name, hashlib.sha256(files[name]).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(repr(hashes).encode()).hexdigest()

"""A class after a run: what the summary and the instructor's page are made from."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from autograder.course.model import Assignment
from autograder.gradebook.model import Attempt, Change, StudentResult


@dataclass(frozen=True)
class Notice:
    """Something that needs a person's eye. Urgent: a grade is missing or may be wrong."""

    text: str
    students: tuple[str, ...] = ()
    urgent: bool = True
    # To be copied, so they are shown as they are.
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    assignment: Assignment
    title: str
    root: Path
    results: list[StudentResult]
    # The feedback page of each student who sent something.
    pages: dict[str, Path]
    notices: list[Notice]
    # Made by this run, and by the latest run that made any.
    changes: list[Change]
    latest_changes: list[Change]
    # How many submissions this run tested.
    tested: int
    seconds: float
    # The policy file, or where one was looked for.
    policy: Path | None = None
    # By student.
    attempts: dict[str, list[Attempt]] = field(default_factory=dict)
    other_ids: dict[str, list[str]] = field(default_factory=dict)
    # The attempts that wait for a decision.
    held: dict[str, Attempt] = field(default_factory=dict)
    # On whose work the grader failed in this run.
    faults: list[str] = field(default_factory=list)

    @property
    def scores(self) -> list[float]:
        return [result.score for result in self.results if result.score is not None]

    @cached_property
    def names(self) -> dict[str, str]:
        return {result.student: result.name for result in self.results if result.name}

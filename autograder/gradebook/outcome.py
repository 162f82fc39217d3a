"""A class after a run: what the summary and the instructor's page are made from."""

from dataclasses import dataclass
from pathlib import Path

from autograder.course.model import Assignment
from autograder.gradebook.model import Change, State, StudentResult


@dataclass(frozen=True)
class Notice:
    """Something that needs a person's eye. Urgent: a grade is missing or may be wrong."""

    text: str
    students: tuple[str, ...] = ()
    urgent: bool = True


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

    @property
    def scores(self) -> list[float]:
        return [result.score for result in self.results if result.score is not None]

    @property
    def faults(self) -> list[str]:
        return [result.student for result in self.results if result.state == State.FAULT]

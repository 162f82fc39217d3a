"""What grading one submission gives, before any late policy."""

from collections.abc import Iterable, Mapping
from typing import Literal

from pydantic import BaseModel

from autograder.errors import GraderFault
from autograder.kit.statuses import Status


class Picture(BaseModel):
    """A small matrix beside the expected one, from public inputs. None stands for NaN or inf."""

    name: str
    kind: Literal["mask", "matrix"]
    yours: list[list[float | None]]
    expected: list[list[float | None]]


class NamedMistake(BaseModel):
    id: str
    explanation: str


class ExerciseResult(BaseModel):
    name: str
    file: str
    score: float
    max_score: float
    status: Status
    # The known mistake's id; None when none matches, or several that cannot be told apart.
    mistake: str | None = None
    # Plain text for the student, laid out for a fixed-width font. It holds no secret value.
    message: str = ""
    mistakes: list[NamedMistake] = []
    # The faulty line, or else where the code stopped. It can be in another file than the exercise.
    line: int | None = None
    line_file: str | None = None
    # For the student: how sure it is that the line is at fault. Empty for a mere crash.
    line_note: str = ""
    # For the student: the smallest input that fails, as the message has it.
    smallest_input: str = ""
    # How many small changes make it pass every test: 1 or 2, or 0 if none were found.
    slips: int = 0
    # The search for a slip ran out of time or crashed, so the score may be too low.
    search_was_cut_short: bool = False
    # Faulty exercises that this one calls.
    fix_first: list[str] = []
    picture: Picture | None = None
    # Equal for students whose wrong results or exceptions agree, and are no known mistake's.
    answer_group: str | None = None
    # Whether it is right on ordinary input.
    fails_only_edges: bool = False
    # For the student: the top-level statements of its file that were skipped.
    skipped: list[str] = []
    # For the instructor: where its tests are not graded as they are written.
    doubts: list[str] = []


def skipped_in(exercises: Iterable[ExerciseResult]) -> list[str]:
    """What to tell of the skipped statements of all files, each line once."""
    return list(dict.fromkeys(line for exercise in exercises for line in exercise.skipped))


def doubts_in(exercises: Iterable[ExerciseResult]) -> list[str]:
    return list(dict.fromkeys(doubt for exercise in exercises for doubt in exercise.doubts))


# What grading one submission gives.
Answer = list[ExerciseResult] | GraderFault
# Each with the student's id.
StudentFiles = tuple[str, Mapping[str, bytes]]
StudentAnswer = tuple[str, Answer]

"""The keys of course.yaml, and the values that each may have."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from autograder.course.deadlines import LatePolicy, ZoneName
from autograder.course.questions import Question
from autograder.course.yaml_files import FormatOne, InnerPath, Name, Strict, suggest
from autograder.kit.spec import EDGE_SHARE, SLIP_SHARE

TAKEN_FILE_NAMES = ("check.py", "conftest.py", "_kit.py")
ATTEMPT_RULES = ("latest", "best")


def _free_name(file: str) -> str:
    if file in TAKEN_FILE_NAMES:
        raise ValueError(f"a release has a {file} of its own. Rename this one.")
    return file


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _as_words(value: Any) -> Any:
    return [word.strip() for word in value.split(",")] if isinstance(value, str) else value


FileName = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*\.py$"), AfterValidator(_free_name)]
Patterns = Annotated[list[str], BeforeValidator(as_list)]
Words = Annotated[list[str], BeforeValidator(_as_words)]
# Of an exercise's points, for an answer that is not right.
Share = Annotated[float, Field(ge=0, lt=1)]


def _known_rule(rule: str) -> str:
    if rule.lower() not in ATTEMPT_RULES:
        raise ValueError(f"'{rule}' is no rule. {suggest(rule, ATTEMPT_RULES)}")
    return rule.lower()


# Which of a student's attempts counts.
AttemptRule = Annotated[str, AfterValidator(_known_rule)]


class Limits(Strict):
    seconds: float = Field(default=5, gt=0)
    memory_mb: int = Field(default=1024, ge=64)
    output_mb: float = Field(default=10, gt=0)
    disk_mb: float | None = Field(default=None, gt=0)


def _not_zero(points: Any) -> Any:
    if points in (0, "0", "0.0"):
        raise ValueError(
            "must be greater than 0. To take the exercise out, keep its points and add "
            "`dropped: true`. To make it optional, add `extra_credit: true`."
        )
    return points


class ExerciseEntry(Strict):
    points: Annotated[float, Field(gt=0), BeforeValidator(_not_zero)]
    not_allowed: list[str] = []
    tests: Patterns = []
    dropped: bool = False
    extra_credit: bool = False


class FileEntry(Strict):
    not_allowed: list[str] = []
    exercises: dict[Name, ExerciseEntry] = {}
    private: bool = False

    @model_validator(mode="after")
    def _private_is_no_work(self) -> Self:
        if self.private and self.exercises:
            raise ValueError("is private, so students cannot do its exercises. Remove one of them.")
        return self


class AssignmentEntry(Strict):
    folder: Name
    due: str | None = None
    late: LatePolicy | None = None
    most_slip_days: int | None = Field(default=None, ge=0)
    weight: float = Field(default=1, ge=0)
    never_dropped: bool = False
    teams: bool = False
    attempt: AttemptRule | None = None
    limits: Limits | None = None
    gpu_points: bool = False
    needed_from: Name | None = None
    libraries: Words | None = None
    packages: Words = []
    data: Annotated[list[InnerPath], BeforeValidator(as_list)] = []
    left_out: Patterns = []
    questions: dict[Name, Question] = {}
    files: dict[FileName, FileEntry]

    @model_validator(mode="after")
    def _exercises_are_distinct(self) -> Self:
        names = [name for file in self.files.values() for name in file.exercises]
        if not names:
            raise ValueError("has no exercise. List one under a file's 'exercises'.")
        entries = [each for file in self.files.values() for each in file.exercises.values()]
        if all(each.dropped or each.extra_credit for each in entries):
            raise ValueError(
                "has only dropped and extra-credit exercises, so it would be out of 0 points. "
                "Keep one, or give the assignment `weight: 0`."
            )
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"'{min(repeated)}' is listed under two files. Rename one.")
        if both := self.questions.keys() & set(names):
            raise ValueError(f"'{min(both)}' is both an exercise and a question. Rename one.")
        return self


class CourseFile(Strict):
    format: FormatOne
    title: str = ""
    language: Name = "en"
    timezone: ZoneName | None = None
    late: LatePolicy = LatePolicy()
    slip_days: int = Field(default=0, ge=0)
    drop_lowest: int = Field(default=0, ge=0)
    attempt: AttemptRule = "latest"
    limits: Limits = Limits()
    edge_share: float = Field(default=EDGE_SHARE, gt=0, lt=1)
    slip_share: Share = SLIP_SHARE
    reveal_repairs: bool = False
    severities: dict[Name, Share] = {}
    bans: dict[Name, list[str]] = {}
    libraries: Words | None = None
    assignments: dict[Name, AssignmentEntry] = {}

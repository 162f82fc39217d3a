"""The contents of course.yaml, and where a course keeps its files."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from autograder.course.deadlines import LatePolicy, ZoneName, late_policy_over, parse_time
from autograder.course.yaml_files import Strict, read_yaml, suggest
from autograder.errors import UserError
from autograder.kit.spec import EDGE_SHARE, SLIP_SHARE

FORMAT = 1
ATTEMPT_RULES = ("latest", "best")
PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the course inside the package; a checkout keeps it beside the package.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise ValueError(f"this autograder reads format {FORMAT}. Upgrade it, or write {FORMAT}.")
    return version


Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_-]*$")]
FileName = Annotated[str, Field(pattern=r"^[A-Za-z_]\w*\.py$")]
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


class ExerciseEntry(Strict):
    points: float = Field(gt=0)
    not_allowed: list[str] = []


class FileEntry(Strict):
    not_allowed: list[str] = []
    exercises: dict[Name, ExerciseEntry] = {}


class AssignmentEntry(Strict):
    folder: Name
    due: str | None = None
    late: LatePolicy | None = None
    attempt: AttemptRule | None = None
    limits: Limits | None = None
    gpu_points: bool = False
    needed_from: Name | None = None
    files: dict[FileName, FileEntry]

    @model_validator(mode="after")
    def _exercises_are_distinct(self) -> Self:
        names = [name for file in self.files.values() for name in file.exercises]
        if not names:
            raise ValueError("has no exercise. List one under a file's 'exercises'.")
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"'{min(repeated)}' is listed under two files. Rename one.")
        return self


class CourseFile(Strict):
    format: Annotated[int, AfterValidator(_known_format)]
    title: str = ""
    language: Name = "en"
    timezone: ZoneName | None = None
    late: LatePolicy = LatePolicy()
    attempt: AttemptRule = "latest"
    limits: Limits = Limits()
    edge_share: float = Field(default=EDGE_SHARE, gt=0, lt=1)
    slip_share: Share = SLIP_SHARE
    reveal_repairs: bool = False
    severities: dict[Name, Share] = {}
    bans: dict[Name, list[str]] = {}
    assignments: dict[Name, AssignmentEntry]


@dataclass(frozen=True)
class Exercise:
    name: str
    file: str
    points: float
    banned: tuple[str, ...]


@dataclass(frozen=True)
class Assignment:
    """An entry of course.yaml with the course's defaults filled in."""

    name: str
    course_path: Path
    exercises_dir: Path
    solutions_dir: Path
    files: tuple[str, ...]
    exercises: tuple[Exercise, ...]
    limits: Limits
    gpu_points: bool
    edge_share: float
    slip_share: float
    reveals_repairs: bool
    severities: dict[str, float]
    language: str
    # The language in course.yaml, which --language overrides.
    course_language: str
    timezone: str | None
    due: datetime | None
    late: LatePolicy
    attempt: str
    # The exercise of another assignment that a learner does this one just before.
    needed_from: str | None = None

    @property
    def student_files(self) -> tuple[str, ...]:
        """The files to hand in. The others hold no exercise and come from the course."""
        return tuple(dict.fromkeys(exercise.file for exercise in self.exercises))

    @property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises), 6)


@dataclass(frozen=True)
class Course:
    path: Path
    assignments: dict[str, Assignment]

    def assignment(self, name: str) -> Assignment:
        if name not in self.assignments:
            raise UserError(
                f"{self.path} has no assignment '{name}'. {suggest(name, self.assignments)}"
            )
        return self.assignments[name]

    def one_or_all(self, name: str | None) -> list[Assignment]:
        return [self.assignment(name)] if name else list(self.assignments.values())

    def in_learning_order(self) -> list[tuple[Assignment, Exercise]]:
        """As listed, but that an assignment with `needed_from` moves to just before that."""
        order = [(a, exercise) for a in self.assignments.values() for exercise in a.exercises]
        for moved in (each for each in self.assignments.values() if each.needed_from):
            order = [step for step in order if step[0] is not moved]
            at = [exercise.name for _, exercise in order].index(str(moved.needed_from))
            order[at:at] = [(moved, exercise) for exercise in moved.exercises]
        return order


def nearest_course() -> Path | None:
    """The course.yaml in the working folder, or else in the nearest folder above it."""
    paths = (folder / "course.yaml" for folder in (Path.cwd(), *Path.cwd().parents))
    return next((path for path in paths if path.exists()), None)


def load_course(path: Path | None = None, language: str | None = None) -> Course:
    """Load `path` (the file or its folder), else the nearest course, else the bundled one."""
    path = path or nearest_course() or BUNDLED
    path = (path / "course.yaml" if path.is_dir() else path).resolve()
    file = read_yaml(path, CourseFile)
    return Course(path, {name: _resolve(path, file, name, language) for name in file.assignments})


def _resolve(path: Path, course: CourseFile, name: str, language: str | None) -> Assignment:
    entry = course.assignments[name]

    def patterns(bans: list[str]) -> tuple[str, ...]:
        for ban in bans:
            if ban not in course.bans:
                raise UserError(
                    f"{path}: assignments.{name}: not_allowed names '{ban}', which is not under "
                    f"'bans'. {suggest(ban, course.bans)}"
                )
        return tuple(pattern for ban in bans for pattern in course.bans[ban])

    try:
        due = parse_time(entry.due, course.timezone) if entry.due else None
    except ValueError as error:
        raise UserError(f"{path}: assignments.{name}.due: {error}") from None

    others = (other for other in course.assignments.values() if other is not entry)
    theirs = [each for other in others for file in other.files.values() for each in file.exercises]
    if entry.needed_from and entry.needed_from not in theirs:
        raise UserError(
            f"{path}: assignments.{name}: needed_from names '{entry.needed_from}', which is no "
            f"exercise of another assignment. {suggest(entry.needed_from, theirs)}"
        )
    own_limits = entry.limits.model_dump(exclude_unset=True) if entry.limits else {}
    return Assignment(
        name=name,
        course_path=path,
        exercises_dir=path.parent / "exercises" / entry.folder,
        solutions_dir=path.parent / "solutions" / entry.folder,
        files=tuple(entry.files),
        exercises=tuple(
            Exercise(title, file_name, item.points, patterns(file.not_allowed + item.not_allowed))
            for file_name, file in entry.files.items()
            for title, item in file.exercises.items()
        ),
        limits=course.limits.model_copy(update=own_limits),
        gpu_points=entry.gpu_points,
        edge_share=course.edge_share,
        slip_share=course.slip_share,
        reveals_repairs=course.reveal_repairs,
        severities=course.severities,
        language=language or course.language,
        course_language=course.language,
        timezone=course.timezone,
        due=due,
        late=late_policy_over(course.late, entry.late),
        attempt=entry.attempt or course.attempt,
        needed_from=entry.needed_from,
    )

"""A course and its assignments, with the defaults of course.yaml filled in."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.course.deadlines import LatePolicy, late_policy_over, parse_time
from autograder.course.questions import Question
from autograder.course.schema import CourseFile, Limits
from autograder.course.yaml_files import read_mending, suggest
from autograder.errors import Problems, UserError

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the course inside the package; a checkout keeps it beside the package.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent


@dataclass(frozen=True)
class Exercise:
    name: str
    file: str
    points: float
    banned: tuple[str, ...]
    # Patterns for the names of its plain tests.
    tests: tuple[str, ...] = ()
    extra_credit: bool = False

    @property
    def out_of(self) -> float:
        """What it adds to the maximum."""
        return 0 if self.extra_credit else self.points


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
    # Files that only the reference has. They are among `files`.
    private_files: tuple[str, ...] = ()
    libraries: tuple[str, ...] | None = None
    packages: tuple[str, ...] = ()
    data: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    questions: dict[str, Question] = field(default_factory=dict)
    # What each student has for the whole term, and how many of them this assignment can take.
    slip_days: int = 0
    most_slip_days: int | None = None
    weight: float = 1
    never_dropped: bool = False
    teams: bool = False
    # These are not among `exercises`.
    dropped: tuple[Exercise, ...] = ()

    @property
    def released_files(self) -> list[str]:
        return [file for file in self.files if file not in self.private_files]

    @property
    def student_files(self) -> tuple[str, ...]:
        """The files to hand in. The others hold no exercise and come from the course.

        A file stays one of them when its exercises are dropped: it may hold a student's helpers.
        """
        homes = {exercise.file for exercise in (*self.exercises, *self.dropped)}
        return tuple(file for file in self.files if file in homes)

    @property
    def max_score(self) -> float:
        """Full marks from the tests. With extra credit, a score can be higher."""
        return round(sum(exercise.out_of for exercise in self.exercises), 6)

    @property
    def max_grade(self) -> float:
        """Full marks with the questions that a person marks."""
        return round(self.max_score + sum(each.points for each in self.questions.values()), 6)


@dataclass(frozen=True)
class Course:
    path: Path
    assignments: dict[str, Assignment]
    title: str = ""
    drop_lowest: int = 0

    def assignment(self, name: str) -> Assignment:
        if name not in self.assignments:
            raise UserError(
                f"{self.path} has no assignment '{name}'. {suggest(name, self.assignments)}"
            )
        return self.assignments[name]

    def one_or_all(self, name: str | None) -> list[Assignment]:
        if not self.assignments:
            raise UserError(
                f"{self.path} has no assignment yet. Add one with `autograder new assignment NAME` "
                "or `autograder import`."
            )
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


def load_course(
    path: Path | None = None, language: str | None = None, problems: Problems | None = None
) -> Course:
    """Load `path` (the file or its folder), else the nearest course, else the bundled one.

    With `problems`, it notes what is wrong there and gives the rest, which is fit only to check.
    """
    path = path or nearest_course() or BUNDLED
    path = (path / "course.yaml" if path.is_dir() else path).resolve()
    found = problems or Problems()
    file = read_mending(path, CourseFile, found, _go_without)
    assignments = {name: _resolve(path, file, name, language, found) for name in file.assignments}
    if problems is None:
        found.stop_if_any()
    return Course(path, assignments, file.title, file.drop_lowest)


def _go_without(data: Any, place: Sequence[Any]) -> None:
    """Takes out the innermost thing at this place. Wrong points become 1, to keep the exercise."""
    key, *rest = place
    if key == "points" and not rest:
        data[key] = 1
    elif rest and (rest[0] == "points" or isinstance(data[key], dict) and rest[0] in data[key]):
        _go_without(data[key], rest)
    else:
        del data[key]


def _resolve(
    path: Path, course: CourseFile, name: str, language: str | None, problems: Problems
) -> Assignment:
    entry = course.assignments[name]

    def patterns(bans: list[str]) -> tuple[str, ...]:
        for ban in bans:
            if ban not in course.bans:
                problems.add(
                    f"{path}: assignments.{name}: not_allowed names '{ban}', which is not under "
                    f"'bans'. {suggest(ban, course.bans)}"
                )
        return tuple(pattern for ban in bans for pattern in course.bans.get(ban, ()))

    try:
        due = parse_time(entry.due, course.timezone) if entry.due else None
    except ValueError as error:
        due = None
        problems.add(f"{path}: assignments.{name}.due: {error}")

    others = (other for other in course.assignments.values() if other is not entry)
    steps = [each for o in others for file in o.files.values() for each in file.exercises.items()]
    theirs = [title for title, _item in steps]
    if entry.needed_from and entry.needed_from not in theirs:
        problems.add(
            f"{path}: assignments.{name}: needed_from names '{entry.needed_from}', which is no "
            f"exercise of another assignment. {suggest(entry.needed_from, theirs)}"
        )
    onwards = itertools.dropwhile(lambda step: step[0] != entry.needed_from, steps)
    listed = {
        Exercise(
            title,
            file_name,
            item.points,
            patterns(file.not_allowed + item.not_allowed),
            tuple(item.tests),
            item.extra_credit,
        ): item.dropped
        for file_name, file in entry.files.items()
        for title, item in file.exercises.items()
    }
    own_limits = entry.limits.model_dump(exclude_unset=True) if entry.limits else {}
    libraries = course.libraries if entry.libraries is None else entry.libraries
    return Assignment(
        name=name,
        course_path=path,
        exercises_dir=path.parent / "exercises" / entry.folder,
        solutions_dir=path.parent / "solutions" / entry.folder,
        files=tuple(entry.files),
        exercises=tuple(each for each, is_dropped in listed.items() if not is_dropped),
        dropped=tuple(each for each, is_dropped in listed.items() if is_dropped),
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
        needed_from=next((title for title, item in onwards if not item.dropped), None),
        private_files=tuple(file_name for file_name, file in entry.files.items() if file.private),
        libraries=None if libraries is None else tuple(libraries),
        packages=tuple(entry.packages),
        data=tuple(entry.data),
        left_out=tuple(entry.left_out),
        questions=entry.questions,
        slip_days=course.slip_days,
        most_slip_days=entry.most_slip_days,
        weight=entry.weight,
        never_dropped=entry.never_dropped,
        teams=entry.teams,
    )

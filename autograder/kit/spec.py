"""What judging needs to know of an assignment. It holds no secret, and ships in a release."""

from dataclasses import dataclass, field
from typing import Any

from .i18n import _

# A release carries these. The first is the default, and the one that feedback quotes.
PUBLIC_SEEDS = ("1", "2")
EDGE_SHARE = 0.25
SLIP_SHARE = 0.6
# The folder of the plain tests, under tests/ and beside the solutions.
PLAIN = "plain"
# Ends the name of the check that stands at home for an exercise whose tests are all hidden.
STARTED = " is started"
# A plain test that hangs costs itself. After this many in a row, the exercise's others are lost.
MOST_HANGS_IN_A_ROW = 3
# By what pip installs, the modules that it gives. These are an assignment's unless it names others.
USUAL_LIBRARIES = {"torch": ["torch"]}


def is_plain(path: str) -> bool:
    """Whether a file of a release, or of a bundle's tests, belongs to the plain tests."""
    return path.startswith((f"tests/{PLAIN}/", f"hidden/{PLAIN}/"))


@dataclass(frozen=True)
class TestSpec:
    __test__ = False

    name: str
    # The test whose reference record this one is compared with.
    record: str
    exercise: str
    purpose: str
    example: bool
    no_points: bool
    gpu: bool
    hidden: bool
    edge: bool = False
    # Whether it is one of the two tests of a family with `ranges`.
    is_ranged: bool = False
    is_plain: bool = False
    # Its points, if the instructor gave it any. They weigh it against the exercise's other tests.
    weight: float | None = None
    # Tests with the same part earn together or not at all: a cell, and its hidden version.
    part: str = ""

    @property
    def title(self) -> str:
        """A plain test's name for a student."""
        name = self.part or self.name.partition("[")[0].partition("::")[2].replace("::", ".")
        return _("{test} (hidden)").format(test=name) if self.hidden else name


@dataclass(frozen=True)
class MistakeSpec:
    id: str
    credit: float
    explanation: str
    error: str
    # One key for each way of making the mistake.
    variants: list[str]
    # A severity's share yields to what the tests earned, if that is more. A credit is exact.
    credit_is_least: bool = False


@dataclass(frozen=True)
class ExerciseSpec:
    name: str
    file: str
    points: float
    banned: tuple[str, ...]
    mistakes: list[MistakeSpec]
    hints: list[str]
    extra_credit: bool = False

    @property
    def out_of(self) -> float:
        """What it adds to the maximum."""
        return 0 if self.extra_credit else self.points


@dataclass(frozen=True)
class Outline:
    """All that loading an assignment's code needs. The fields are AssignmentSpec's."""

    files: list[str]
    homes: dict[str, str]
    attributes: dict[str, list[str]]
    modules: list[str]
    packages: list[str]
    has_plain_tests: bool
    dropped: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class AssignmentSpec:
    name: str
    title: str
    files: list[str]
    exercises: dict[str, ExerciseSpec]
    seconds: float
    gpu_points: bool
    # ISO 8601 with its offset, or empty.
    due: str = ""
    language: str = "en"
    catalogue: dict[str, str] = field(default_factory=dict)
    # By class: the names that the reference sets on `self`, its layers among them.
    attributes: dict[str, list[str]] = field(default_factory=dict)
    edge_share: float = EDGE_SHARE
    slip_share: float = SLIP_SHARE
    reveals_repairs: bool = False
    # The lines of the stubs that follow a `raise NotImplementedError`. Any other is the student's.
    given_below_raise: list[str] = field(default_factory=list)
    # Grading's other limits. Only a release sets them, for `submit` to warn of.
    memory_mb: int = 1024
    output_mb: float = 10
    # What its code may use besides NumPy and the standard library.
    libraries: dict[str, list[str]] = field(default_factory=lambda: {**USUAL_LIBRARIES})
    # Dotted names under which its files can be imported too.
    packages: list[str] = field(default_factory=list)
    # The paths of its data files, and what its code may write beside them. 0 allows no file at all.
    data: list[str] = field(default_factory=list)
    disk_mb: float = 0
    has_plain_tests: bool = False
    # By name, the points and the file of what a person marks.
    questions: dict[str, dict[str, Any]] = field(default_factory=dict)
    # By the name of a plain test: the examples of a docstring, as the course has them.
    doctests: dict[str, str] = field(default_factory=dict)
    # By dropped exercise: its file, and if other code needs it, a module that defines it.
    dropped: dict[str, str] = field(default_factory=dict)
    given_code: dict[str, str] = field(default_factory=dict)
    # Only a release sets it.
    version: str = ""

    @property
    def outline(self) -> Outline:
        modules = [module for each in self.libraries.values() for module in each]
        return Outline(
            self.files,
            self.homes,
            self.attributes,
            modules,
            self.packages,
            self.has_plain_tests,
            self.dropped,
        )

    @property
    def has_torch(self) -> bool:
        return "torch" in self.outline.modules

    @property
    def homes(self) -> dict[str, str]:
        return {name: exercise.file for name, exercise in self.exercises.items()}

    @property
    def student_files(self) -> list[str]:
        return [f for f in self.files if f in (*self.homes.values(), *self.dropped.values())]

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "AssignmentSpec":
        exercises = {}
        for name, fields in data["exercises"].items():
            mistakes = [MistakeSpec(**mistake) for mistake in fields["mistakes"]]
            typed = {**fields, "banned": tuple(fields["banned"]), "mistakes": mistakes}
            exercises[name] = ExerciseSpec(**typed)
        return cls(**{**data, "exercises": exercises})

"""What the runner and its worker process send to each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..statuses import Status, StopKind
from .console import Line

# What is lost when a step hangs or crashes: a statement's place, an edge test, an exercise, or
# the search of one.
StepKey = tuple[str, int] | str


@dataclass(frozen=True)
class RunRequest:
    number: int
    sources: Mapping[str, bytes]
    # The files whose exercises are tested and shown.
    files: Sequence[str]
    seed: str
    # By StepBegun.key, what cost an earlier worker its life.
    fatal: Mapping[StepKey, tuple[StopKind, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class StepBegun:
    """The worker has begun a test, or a top-level statement."""

    request: int
    key: StepKey
    name: str
    seconds: float


@dataclass(frozen=True)
class Standing:
    """How one exercise stands."""

    status: Status
    # The exercises that it calls and that do not pass.
    fix_first: list[str] = field(default_factory=list)
    fault: str = ""


@dataclass(frozen=True)
class RunReport:
    request: int
    standings: Mapping[str, Standing]
    score: float
    # Whether grading may give more, to an exercise that waits for another.
    may_be_more: bool
    first_to_fix: list[Line]
    points: list[Line]
    warnings: list[str]
    # Whether another report follows, with a faulty line and perhaps the share of a slip.
    is_searching: bool
    # By exercise, the last hint. Empty unless the course reveals repairs.
    repairs: Mapping[str, str]


class Unable(Exception):
    """No test can run. The text says what to do."""

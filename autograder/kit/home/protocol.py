"""What the runner and its worker process send to each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..statuses import StopKind
from .console import Line


@dataclass(frozen=True)
class RunRequest:
    number: int
    sources: Mapping[str, bytes]
    # The files whose exercises are tested and shown.
    files: Sequence[str]
    seed: str
    # By StepBegun.name, what cost an earlier worker its life: a Stop's kind and text.
    fatal: Mapping[str, tuple[StopKind, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class StepBegun:
    """The worker has begun a test of the exercise, or the import of the file, of this name."""

    request: int
    name: str
    seconds: float


@dataclass(frozen=True)
class RunReport:
    request: int
    score: float
    first_to_fix: list[Line]
    points: list[Line]


class Unable(Exception):
    """No test can run. The text says what to do."""

"""What a child is asked to do. It answers each step with one record, in order."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.kit.locating.clues import Quest
from autograder.kit.recording.program import Place
from autograder.kit.records import Stop

# A child sends this, then "file:line", before it loads a file, and in ImportFile each statement.
BEGINS = b"@"


@dataclass(frozen=True)
class ImportFile:
    file: str


@dataclass(frozen=True)
class RunTest:
    test: str
    exercise: str


@dataclass(frozen=True, eq=False)
class Locate:
    """Its record has one entry, whose text is a Location as JSON."""

    quest: Quest


Step = ImportFile | RunTest | Locate


@dataclass(frozen=True)
class Work:
    """The code that a child runs."""

    sources: Mapping[str, bytes]
    # Top-level statements that hung or crashed an earlier child.
    skipped: Mapping[Place, Stop] = field(default_factory=dict)
    # Exercises to take from `reference`, which holds them and what they need, and nothing else.
    stand_ins: frozenset[str] = frozenset()
    reference: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class ChildPlan:
    work: Work
    seed: str
    steps: list[Step]
    # A result with more values than this is wrong by its shape alone, and they are not sent.
    most_values: int = 0
    has_hidden_tests: bool = False

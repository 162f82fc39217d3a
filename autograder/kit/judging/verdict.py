"""What the judge finds about one exercise."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..records import Records, Stop
from ..spec import MistakeSpec, TestSpec
from ..statuses import Status
from .compare import Difference
from .matching import Match


@dataclass
class Verdict:
    exercise: str
    status: Status = Status.PASSED
    score: float = 0.0
    # Those that were run.
    tests: Sequence[TestSpec] = ()
    records: Records = field(default_factory=dict)
    expected: Records = field(default_factory=dict)
    # By test, for those that fail by the student's fault in this exercise.
    differences: dict[str, Difference] = field(default_factory=dict)
    banned: Stop | None = None
    matches: list[Match] = field(default_factory=list)
    # Its faulty callees. It has still passed if their known mistakes explain every failed test.
    fix_first: list[str] = field(default_factory=list)

    @property
    def mistakes(self) -> list[MistakeSpec]:
        return list({match.mistake.id: match.mistake for match in self.matches}.values())

    @property
    def stops(self) -> list[Stop]:
        return [record.stop for record in self.records.values() if record.stop]

    @property
    def has_fatal_stop(self) -> bool:
        return any(stop.kind.is_fatal for stop in self.stops)

    @property
    def lead(self) -> TestSpec:
        """The failed test that explains most: a fatal stop, else the first on random inputs."""

        def order(test: TestSpec) -> tuple[bool, ...]:
            stop = self.records[test.name].stop
            return not (stop and stop.kind.is_fatal), test.hidden, test.example

        return min((test for test in self.tests if test.name in self.differences), key=order)

"""What the judge finds about one exercise."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..location import Location
from ..records import Record, Records, Stop
from ..spec import MistakeSpec, TestSpec
from ..statuses import Status, StopKind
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
    # By test, for those that fail.
    differences: dict[str, Difference] = field(default_factory=dict)
    # The same two for the core tests alone, with edge faults overlooked.
    core_records: dict[str, Record] = field(default_factory=dict)
    core_differences: dict[str, Difference] = field(default_factory=dict)
    banned: Stop | None = None
    matches: list[Match] = field(default_factory=list)
    # The faulty exercises that it calls.
    fix_first: list[str] = field(default_factory=list)
    # Once it has been searched for. Its slips are confirmed.
    location: Location | None = None
    search_was_cut_short: bool = False

    @property
    def mistakes(self) -> list[MistakeSpec]:
        return list({match.mistake.id: match.mistake for match in self.matches}.values())

    @property
    def stops(self) -> list[Stop]:
        return [record.stop for record in self.records.values() if record.stop]

    @property
    def has_fatal_stop(self) -> bool:
        """Whether a recorded core test hung or crashed Python. Any other costs only itself."""
        recorded = (test.name for test in self.tests if not test.edge and not test.is_plain)
        return any(_is_fatal(self.core_records[name]) for name in recorded)

    @property
    def is_plain(self) -> bool:
        """Whether all its tests are plain. With no secret inputs, a repair then earns nothing."""
        return all(test.is_plain for test in self.tests)

    @property
    def does_no_work(self) -> bool:
        """Whether it passes some plain tests only as a stopped clock is right."""
        remarks = (remark for record in self.records.values() for remark in record.remarks)
        return bool(self.differences) and any(r.kind == StopKind.NO_WORK for r in remarks)

    @property
    def fails_only_edges(self) -> bool:
        return bool(self.differences) and not self.core_differences and not self.banned

    @property
    def is_untouched(self) -> bool:
        """Whether every test found this very exercise missing or not started."""
        own = [s for s in self.stops if s.kind.status.is_unfinished and s.inside == self.exercise]
        return len(own) == len(self.tests)

    @property
    def can_be_located(self) -> bool:
        """Whether it has code of its own that fails, and that can safely be run again."""
        if not self.differences or self.banned or self.status.is_unfinished or self.waits_for:
            return False
        return not any(map(_rules_out_a_search, self.stops))

    @property
    def callees(self) -> set[str]:
        """The exercises that its reference calls, directly or not."""
        return {name for record in self.expected.values() for name in record.used} - {self.exercise}

    @property
    def waits_for(self) -> list[str]:
        """The faulty exercises that it calls, and that grading replaces by correct ones."""
        return [name for name in self.fix_first if name in self.callees and not self.is_untouched]

    @property
    def lead(self) -> TestSpec:
        """The failed test that explains most: first one that shows the named mistake."""

        def order(test: TestSpec) -> tuple[bool, ...]:
            is_edge_fault = test.name not in self.core_differences
            is_fatal = _is_fatal(self.records[test.name])
            is_unexplained = not any(test.name in match.shown_by for match in self.matches)
            return (
                test.hidden and test.is_plain,
                is_unexplained,
                is_edge_fault,
                not is_fatal,
                test.hidden,
                test.example or test.is_plain and test.no_points,
                test.is_ranged,
            )

        return min((test for test in self.tests if test.name in self.differences), key=order)

    def failure_of(self, test: TestSpec) -> tuple[Record, Difference]:
        """What to tell of a failed test: a fault in the idea before one in a dtype, say."""
        if test.name in self.core_differences:
            return self.core_records[test.name], self.core_differences[test.name]
        return self.records[test.name], self.differences[test.name]


def _rules_out_a_search(stop: Stop) -> bool:
    """The code never ran, ended its process, or did what grading does not allow."""
    is_refused = stop.error in ("PermissionError", "MemoryError") or "allocate memory" in stop.text
    return is_refused or stop.kind.is_fatal or stop.kind in (StopKind.SYNTAX, StopKind.IMPORT)


def _is_fatal(record: Record) -> bool:
    return record.stop is not None and record.stop.kind.is_fatal

"""Records in, verdicts out. The same pure step at home and in grading."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from ..records import Record, Records, Stop, without_oversized
from ..spec import AssignmentSpec, TestSpec
from ..statuses import Status, StopKind
from .compare import first_difference
from .edges import without_edge_faults
from .matching import best_matches, telling_tests
from .scoring import share_earned
from .verdict import Verdict


class Oracle(Protocol):
    def records(self, exercise: str, variant: str = "") -> Records:
        """The records of the reference, or of the reference with this mistake in it."""


class Judge:
    def __init__(
        self,
        spec: AssignmentSpec,
        tests: Sequence[TestSpec],
        oracle: Oracle,
        records: Records,
        names_mistakes: bool = True,
    ) -> None:
        """A test without a record counts as not run, and earns nothing."""
        self._spec, self._tests, self._oracle, self._records = spec, tests, oracle, records
        self._names_mistakes = names_mistakes
        self._verdicts: dict[str, Verdict] = {}

    def verdict(self, exercise: str) -> Verdict:
        if exercise not in self._verdicts:
            # Stored first, so that exercises which call each other do not recurse for ever.
            self._verdicts[exercise] = verdict = Verdict(exercise)
            self._decide(verdict)
        return self._verdicts[exercise]

    def _decide(self, verdict: Verdict) -> None:
        name, exercise = verdict.exercise, self._spec.exercises[verdict.exercise]
        tests = [test for test in self._tests if test.exercise == name]
        verdict.tests = [test for test in tests if test.name in self._records]
        verdict.expected = self._oracle.records(name)
        verdict.records = {
            test.name: without_oversized(self._record_of(test), verdict.expected[test.name])
            for test in verdict.tests
        }
        for test, record in verdict.records.items():
            if difference := first_difference(record, verdict.expected[test]):
                verdict.differences[test] = difference
        _find_core_faults(verdict, has_edges=any(test.edge for test in tests))
        for ban in (record.banned for record in verdict.records.values() if record.banned):
            if not self._is_charged_to_callee(ban, verdict):
                verdict.banned = verdict.banned or ban
        if verdict.differences:
            verdict.fix_first = self._faulty_callees(verdict)
            if self._names_mistakes and self._can_show_a_mistake(verdict, tests):
                telling = telling_tests(tests, verdict.differences.__contains__)
                verdict.matches = best_matches(
                    exercise.mistakes,
                    {test: verdict.records[test] for test in telling},
                    verdict.expected,
                    {test: found for test, found in verdict.differences.items() if test in telling},
                    lambda variant: self._oracle.records(name, variant),
                )
        verdict.status = _status(verdict)
        verdict.score = exercise.points * share_earned(verdict, tests, self._spec.edge_share)

    def _record_of(self, test: TestSpec) -> Record:
        """An exercise with the student's code below its `raise` is started, and crashes."""
        record = self._records[test.name]
        stop, given = record.stop, ("", *self._spec.given_below_raise)
        if stop and stop.kind == StopKind.NOT_STARTED and stop.text not in given:
            return replace(record, stop=replace(stop, kind=StopKind.ERROR, text=""))
        return record

    def _is_charged_to_callee(self, ban: Stop, verdict: Verdict) -> bool:
        """Whether an exercise that this one is meant to call loses its points for the same line."""
        return ban.inside in verdict.callees and self.verdict(ban.inside).banned == ban

    def _faulty_callees(self, verdict: Verdict) -> list[str]:
        # A process that was killed could not say what it called, so take the reference's calls.
        was_killed = any(stop.kind.is_fatal for stop in verdict.stops)
        ran = verdict.expected if was_killed else verdict.records
        called = {other for record in ran.values() for other in record.used}
        called |= {stop.inside for stop in verdict.stops}
        return [
            other
            for other in self._spec.exercises
            if other in called and other != verdict.exercise and self.verdict(other).differences
        ]

    def _can_show_a_mistake(self, verdict: Verdict, tests: Sequence[TestSpec]) -> bool:
        """Whether every test ran, on real work whose faults are its own."""
        unfinished = sum(stop.kind.status.is_unfinished for stop in verdict.stops)
        if verdict.banned or verdict.has_fatal_stop or unfinished == len(tests):
            return False
        # A known mistake in code that the two share, as through a base class, is this one's too.
        callees_are_known = all(self.verdict(other).matches for other in verdict.fix_first)
        return len(verdict.tests) == len(tests) and callees_are_known and not verdict.waits_for


def _find_core_faults(verdict: Verdict, has_edges: bool) -> None:
    for name in (test.name for test in verdict.tests if not test.edge):
        record, difference = verdict.records[name], verdict.differences.get(name)
        if difference and has_edges:
            record = without_edge_faults(record, verdict.expected[name])
            difference = first_difference(record, verdict.expected[name])
        verdict.core_records[name] = record
        if difference:
            verdict.core_differences[name] = difference


def _status(verdict: Verdict) -> Status:
    if verdict.banned:
        return Status.NOT_ALLOWED
    if not verdict.differences:
        return Status.PASSED
    record, difference = verdict.failure_of(verdict.lead)
    gave_a_wrong_result_first = difference.yours is not None
    if record.stop and (record.stop.kind.is_fatal or not gave_a_wrong_result_first):
        return record.stop.kind.status
    return Status.FAILED

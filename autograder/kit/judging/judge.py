"""Records in, verdicts out. The same pure step at home and in grading."""

import itertools
from collections.abc import Sequence
from typing import Protocol

from ..records import Records, Stop
from ..spec import AssignmentSpec, TestSpec
from ..statuses import Status
from .compare import Difference, first_difference
from .matching import behaves_like, best_matches, is_finite, same_first_nan
from .scoring import share_earned
from .verdict import Verdict

# Of the callees' known mistakes, where each callee's results fit several.
MOST_COMBINATIONS = 8


class Oracle(Protocol):
    def records(self, exercise: str, variants: tuple[str, ...] = ()) -> Records | None:
        """The records of the reference with these mistakes in it. None if they are not known."""


class ReferenceOnly:
    """An oracle that knows no mistake, so that a verdict rests on the tests alone."""

    def __init__(self, oracle: Oracle) -> None:
        self._oracle = oracle

    def records(self, exercise: str, variants: tuple[str, ...] = ()) -> Records | None:
        return None if variants else self._oracle.records(exercise)


class Judge:
    def __init__(
        self, spec: AssignmentSpec, tests: Sequence[TestSpec], oracle: Oracle, records: Records
    ) -> None:
        """A test without a record counts as not run, and earns nothing."""
        self._spec, self._tests, self._oracle, self._records = spec, tests, oracle, records
        self._verdicts: dict[str, Verdict] = {}

    def verdict(self, exercise: str) -> Verdict:
        if exercise not in self._verdicts:
            # Stored first, so that exercises which call each other do not recurse for ever.
            self._verdicts[exercise] = verdict = Verdict(exercise)
            self._decide(verdict)
        return self._verdicts[exercise]

    def _decide(self, verdict: Verdict) -> None:
        name = verdict.exercise
        tests = [test for test in self._tests if test.exercise == name]
        verdict.tests = [test for test in tests if test.name in self._records]
        verdict.records = {test.name: self._records[test.name] for test in verdict.tests}
        verdict.expected = self._oracle.records(name) or {}
        for test, record in verdict.records.items():
            if difference := first_difference(record, verdict.expected[test]):
                verdict.differences[test] = difference
        for ban in (record.banned for record in verdict.records.values() if record.banned):
            if not self._is_charged_to_callee(ban, verdict):
                verdict.banned = verdict.banned or ban
        if verdict.differences:
            verdict.fix_first = self._faulty_callees(verdict)
            if _can_show_a_mistake(verdict, tests):
                self._find_cause(verdict)
        verdict.status = _status(verdict)
        verdict.score = self._spec.exercises[name].points * share_earned(verdict, tests)

    def _is_charged_to_callee(self, ban: Stop, verdict: Verdict) -> bool:
        """Whether an exercise that this one is meant to call loses its points for the same line."""
        meant = any(ban.inside in record.used for record in verdict.expected.values())
        if ban.inside == verdict.exercise or not meant:
            return False
        return self.verdict(ban.inside).banned == ban

    def _faulty_callees(self, verdict: Verdict) -> list[str]:
        # A process that was killed could not say what it called, so take the reference's calls.
        ran = verdict.expected if verdict.has_fatal_stop else verdict.records
        called = {other for record in ran.values() for other in record.used}
        called |= {stop.inside for stop in verdict.stops}
        return [
            other
            for other in self._spec.exercises
            if other in called and other != verdict.exercise and self.verdict(other).differences
        ]

    def _find_cause(self, verdict: Verdict) -> None:
        """Excuse the failures that the callees' known mistakes explain, and name what is left.

        If MultiHeadAttention fails only because it calls a wrong softmax, it keeps its points.
        """
        name, failed = verdict.exercise, verdict.differences
        by_callee = [[m.variant for m in self.verdict(c).matches] for c in verdict.fix_first]
        callee_mistakes, unexplained = self._best_excuse(verdict, [*filter(None, by_callee)])
        if callee_mistakes and _shows_right_work(verdict, unexplained):
            verdict.differences = unexplained
        # With an unknown fault in a callee, a likeness to a known mistake may be that fault's.
        if unexplained and all(by_callee):
            matches = best_matches(
                self._spec.exercises[name].mistakes,
                verdict.records,
                verdict.expected,
                failed,
                lambda variant: self._oracle.records(name, (*callee_mistakes, variant)),
                unexplained,
            )
            # A partial likeness may be all the callees' doing.
            verdict.matches = [m for m in matches if m.is_exact or not callee_mistakes]

    def _best_excuse(
        self, verdict: Verdict, by_callee: list[list[str]]
    ) -> tuple[tuple[str, ...], dict[str, Difference]]:
        """The mistakes, one for each callee, that explain most failed tests; and those left."""
        excuses = []
        for variants in itertools.islice(itertools.product(*by_callee), MOST_COMBINATIONS):
            model = self._oracle.records(verdict.exercise, variants) if variants else None
            if model is None:
                continue
            if any(first_difference(model[t], verdict.expected[t]) for t in verdict.records):
                excuses.append((variants, _unexplained(verdict, model)))
        return min(excuses, key=lambda excuse: len(excuse[1]), default=((), verdict.differences))


def _can_show_a_mistake(verdict: Verdict, tests: Sequence[TestSpec]) -> bool:
    """Whether every test ran on real work. Ruling out each mistake for a stub would be slow."""
    unfinished = sum(stop.kind.status.is_unfinished for stop in verdict.stops)
    if verdict.banned or verdict.has_fatal_stop or unfinished == len(tests):
        return False
    return len(verdict.tests) == len(tests)


def _unexplained(verdict: Verdict, model: Records) -> dict[str, Difference]:
    """The failed tests whose results are not those of `model`."""

    def is_explained(test: str) -> bool:
        yours, theirs, expected = verdict.records[test], model[test], verdict.expected[test]
        if yours.stop and theirs.stop and yours.stop.inside != theirs.stop.inside:
            return False
        return behaves_like(yours, theirs, expected) or same_first_nan(yours, theirs, expected)

    return {test: found for test, found in verdict.differences.items() if not is_explained(test)}


def _shows_right_work(verdict: Verdict, unexplained: dict[str, Difference]) -> bool:
    """Whether a passed or excused test gave finite values. Any caller repeats a crash or NaN."""
    others = (record for test, record in verdict.records.items() if test not in unexplained)
    values = ([entry for entry in record.entries if entry.kind == "value"] for record in others)
    return any(each and all(map(is_finite, each)) for each in values)


def _status(verdict: Verdict) -> Status:
    if verdict.banned:
        return Status.NOT_ALLOWED
    if not verdict.differences:
        return Status.PASSED
    lead = verdict.lead.name
    stop = verdict.records[lead].stop
    gave_a_wrong_result_first = verdict.differences[lead].yours is not None
    if stop and (verdict.has_fatal_stop or not gave_a_wrong_result_first):
        return stop.kind.status
    return Status.FAILED

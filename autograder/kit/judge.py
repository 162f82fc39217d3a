"""Records in, verdicts out. The same pure step at home and in grading."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from .compare import Difference, first_difference, same_entry
from .matching import Match, Records, behaves_like, best_matches, is_finite, same_first_nan
from .records import Record, Stop
from .spec import AssignmentSpec, MistakeSpec, TestSpec

STATUSES = {
    "not_started": "not_started",
    "missing": "missing",
    "missing_file": "missing",
    "not_allowed": "not_allowed",
    "timeout": "timeout",
    "assertion": "failed",
    "unusable": "failed",
}
# After one of these the exercise's other tests are not run.
FATAL = ("timeout", "crash", "output")
UNFINISHED = ("not_started", "missing")
MOST_COMBINATIONS = 8


class Oracle(Protocol):
    def records(self, exercise: str, variants: tuple[str, ...] = ()) -> Records | None:
        """By test: the records of the reference with these mistakes in it. None if unknown."""


@dataclass
class Verdict:
    exercise: str
    status: str = "passed"
    score: float = 0.0
    tests: Sequence[TestSpec] = ()
    records: Records = field(default_factory=dict)
    expected: Records = field(default_factory=dict)
    # By test, for those that fail by the student's fault in this exercise.
    differences: dict[str, Difference] = field(default_factory=dict)
    banned: Stop | None = None
    matches: list[Match] = field(default_factory=list)
    # Faulty exercises that this one calls. It has passed if their known mistakes explain all.
    fix_first: list[str] = field(default_factory=list)

    @property
    def mistakes(self) -> list[MistakeSpec]:
        return list({match.mistake.id: match.mistake for match in self.matches}.values())

    @property
    def lead(self) -> TestSpec:
        """The failed test that explains most: a fatal stop, else the first on random inputs."""

        def order(test: TestSpec) -> tuple[bool, ...]:
            stop = self.records[test.name].stop
            return not (stop and stop.kind in FATAL), test.hidden, test.example

        return min((test for test in self.tests if test.name in self.differences), key=order)


class Judge:
    def __init__(
        self,
        spec: AssignmentSpec,
        tests: Sequence[TestSpec],
        oracle: Oracle,
        records: Mapping[str, Record],
    ) -> None:
        """`records` are by test. A test without one counts as not run, and earns nothing."""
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
        verdict.expected = expected = self._oracle.records(name) or {}
        for test, record in verdict.records.items():
            if difference := first_difference(record, expected[test]):
                verdict.differences[test] = difference
        for ban in (record.banned for record in verdict.records.values() if record.banned):
            if not self._is_charged_elsewhere(ban, verdict):
                verdict.banned = verdict.banned or ban
        stops = [record.stop for record in verdict.records.values() if record.stop]
        fatal = any(stop.kind in FATAL for stop in stops)
        if verdict.differences:
            # A process that was killed could not say what it called.
            ran = expected if fatal else verdict.records
            used = {other for record in ran.values() for other in record.used}
            used |= {stop.inside for stop in stops}
            verdict.fix_first = [
                other
                for other in self._spec.exercises
                if other in used and other != name and self.verdict(other).differences
            ]
            # A stub shows no mistake, and ruling them all out would mean running each one.
            unstarted = sum(STATUSES.get(stop.kind) in UNFINISHED for stop in stops) == len(tests)
            if not (fatal or verdict.banned or unstarted) and len(verdict.tests) == len(tests):
                self._attribute(verdict)
        if verdict.banned:
            verdict.status = "not_allowed"
        elif verdict.differences:
            lead = verdict.lead.name
            stop = verdict.records[lead].stop
            stopped = stop and (verdict.differences[lead].yours is None or fatal)
            verdict.status = STATUSES.get(stop.kind, "error") if stop and stopped else "failed"
        if not fatal and not verdict.banned:
            verdict.score = self._spec.exercises[name].points * _share(verdict, tests)

    def _is_charged_elsewhere(self, ban: Stop, verdict: Verdict) -> bool:
        """Whether an exercise that this one is meant to call loses its points for the same line."""
        meant = any(ban.inside in record.used for record in verdict.expected.values())
        if ban.inside == verdict.exercise or not meant:
            return False
        return self.verdict(ban.inside).banned == ban

    def _attribute(self, verdict: Verdict) -> None:
        """Excuse what the known mistakes of called exercises explain, and name what is left."""
        name, own = verdict.exercise, dict(verdict.differences)
        upstream = [[m.variant for m in self.verdict(other).matches] for other in verdict.fix_first]
        known = [variants for variants in upstream if variants]
        carried: tuple[str, ...] = ()
        telling = own
        for variants in itertools.islice(itertools.product(*known), MOST_COMBINATIONS):
            spoilt = self._oracle.records(name, variants) if variants else None
            if spoilt is None:
                continue
            left = _unexplained(verdict, own, spoilt)
            affects = any(first_difference(spoilt[t], verdict.expected[t]) for t in verdict.records)
            if affects and (not carried or len(left) < len(telling)):
                carried, telling = variants, left
                verdict.differences = left if _shows_right_work(verdict, left) else own
        # With an unknown fault in what it calls, a likeness to a known mistake may be that fault's.
        if telling and len(known) == len(upstream):
            verdict.matches = best_matches(
                self._spec.exercises[name].mistakes,
                verdict.records,
                verdict.expected,
                own,
                lambda variant: self._oracle.records(name, (*carried, variant)),
                telling=telling,
            )
            if carried:
                # A partial likeness may be all the carried mistake's doing.
                verdict.matches = [match for match in verdict.matches if match.agreement == 1]


def _unexplained(
    verdict: Verdict, differences: dict[str, Difference], spoilt: Records
) -> dict[str, Difference]:
    def explained(test: str) -> bool:
        record, model = verdict.records[test], spoilt[test]
        if record.stop and model.stop and record.stop.inside != model.stop.inside:
            return False
        expected = verdict.expected[test]
        return behaves_like(record, model, expected) or same_first_nan(record, model, expected)

    return {test: found for test, found in differences.items() if not explained(test)}


def _shows_right_work(verdict: Verdict, failed: dict[str, Difference]) -> bool:
    """Crashes and NaN look alike whatever the caller does, so they cannot be all the evidence."""
    others = (record for test, record in verdict.records.items() if test not in failed)
    values = ([entry for entry in record.entries if entry.kind == "value"] for record in others)
    return any(each and all(map(is_finite, each)) for each in values)


def _share(verdict: Verdict, tests: Sequence[TestSpec]) -> float:
    if verdict.matches:
        return max(match.mistake.credit * match.agreement for match in verdict.matches)
    earned = counted = 0.0
    for test in tests:
        expected = verdict.expected[test.name]
        passed = test.name in verdict.records and test.name not in verdict.differences
        if earns_points(test, expected):
            counted += 1
            earned += 1 if passed else 0.5 * _values_are_right(verdict, test.name)
        else:
            counted += not passed
    return earned / counted if counted else 0.0


def earns_points(test: TestSpec, expected: Record) -> bool:
    has_values = any(entry.kind == "value" for entry in expected.entries)
    return has_values and not test.example and not test.no_points


def _values_are_right(verdict: Verdict, test: str) -> bool:
    record = verdict.records.get(test)
    if record is None or record.stop:
        return False
    yours, expected = (
        [entry for entry in each.entries if entry.kind != "gradient"]
        for each in (record, verdict.expected[test])
    )
    pairs = zip(yours, expected, strict=False)
    return len(yours) == len(expected) and all(same_entry(a, b, b.notes) for a, b in pairs)

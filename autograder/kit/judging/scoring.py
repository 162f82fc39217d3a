"""The share of an exercise's points that a verdict earns."""

from collections.abc import Sequence

from ..records import Record
from ..spec import TestSpec
from .compare import same_entry
from .verdict import Verdict

# What a test earns when its values are right and only its gradients are wrong.
WRONG_GRADIENTS_SHARE = 0.5


def share_earned(verdict: Verdict, tests: Sequence[TestSpec]) -> float:
    """The share of the points, 0 to 1. `tests` are all of the exercise's, run or not."""
    if verdict.banned or verdict.has_fatal_stop:
        return 0.0
    if verdict.matches:
        return max(match.mistake.credit * match.agreement for match in verdict.matches)
    earned = counted = 0.0
    for test in tests:
        passed = test.name in verdict.records and test.name not in verdict.differences
        if _earns_points(test, verdict.expected[test.name]):
            counted += 1
            if passed:
                earned += 1
            elif _values_are_right(verdict, test.name):
                earned += WRONG_GRADIENTS_SHARE
        elif not passed:
            # Passing it earns nothing, but failing it must still cost something.
            counted += 1
    return earned / counted if counted else 0.0


def _earns_points(test: TestSpec, expected: Record) -> bool:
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

"""The share of an exercise's points that a verdict earns."""

from collections.abc import Sequence

from ..records import Record
from ..spec import TestSpec
from .compare import same_entry
from .verdict import Verdict

# What a test earns when its values are right and only its gradients are wrong.
WRONG_GRADIENTS_SHARE = 0.5


def share_earned(verdict: Verdict, tests: Sequence[TestSpec], edge_share: float) -> float:
    """The share of the points, 0 to 1. `tests` are all of the exercise's, run or not."""
    if verdict.banned or verdict.has_fatal_stop or verdict.does_no_work:
        return 0.0
    by_tests = _core_earned(verdict, [test for test in tests if not test.edge])
    if edges := [test for test in tests if test.edge]:
        # A product, so that edges give nothing to an answer that lacks the idea.
        by_tests *= 1 - edge_share * (1 - _edges_earned(verdict, edges))
    shares = [
        max(match.mistake.credit * match.agreement, by_tests * match.mistake.credit_is_least)
        for match in verdict.matches
    ]
    return max(shares, default=by_tests)


def _core_earned(verdict: Verdict, tests: Sequence[TestSpec]) -> float:
    def result_of(test: TestSpec) -> float:
        record, expected = verdict.core_records.get(test.name), verdict.expected[test.name]
        return _result(record, expected, fails=test.name in verdict.core_differences)

    parts: dict[str, list[TestSpec]] = {}
    for test in tests:
        parts.setdefault(test.part or test.name, []).append(test)
    results = {name: min(map(result_of, part)) for name, part in parts.items()}
    earning = {t.part or t.name for t in tests if _earns_points(t, verdict.expected[t.name])}
    if any(results[name] for name in earning):  # Then plain tests count as pytest counts them.
        earning |= {test.part or test.name for test in tests if test.is_plain}
    earned = counted = 0.0
    for name, part in parts.items():
        result, weight = results[name], 1 if part[0].weight is None else part[0].weight
        if name in earning:
            counted += weight
            earned += weight * result
        elif result < 1:
            # Passing it earns nothing, but failing it must still cost something.
            counted += weight
    # At home, the plain tests that earn the points may all be hidden.
    passes_all = (
        verdict.is_plain and 0 < len(verdict.tests) == len(tests) and not verdict.differences
    )
    return earned / counted if counted else float(passes_all)


def _edges_earned(verdict: Verdict, tests: Sequence[TestSpec]) -> float:
    """Each core test that shows an edge fault counts as one more failed edge test."""
    earned = sum(
        _result(verdict.records.get(name), verdict.expected[name], name in verdict.differences)
        for name in (test.name for test in tests)
    )
    elsewhere = sum(core is not verdict.records[t] for t, core in verdict.core_records.items())
    return earned / (len(tests) + elsewhere)


def _result(record: Record | None, expected: Record, fails: bool) -> float:
    if record is None:
        return 0.0
    return WRONG_GRADIENTS_SHARE * _values_are_right(record, expected) if fails else 1.0


def _earns_points(test: TestSpec, expected: Record) -> bool:
    has_values = any(entry.kind in ("value", "figure", "outcome") for entry in expected.entries)
    return has_values and not test.example and not test.no_points


def _values_are_right(record: Record, expected: Record) -> bool:
    yours, right = ([e for e in r.entries if e.kind != "gradient"] for r in (record, expected))
    if record.stop or len(yours) != len(right):
        return False
    return all(same_entry(a, b, b.notes) for a, b in zip(yours, right, strict=True))

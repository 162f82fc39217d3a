"""Makes one fault cost once: a failing caller is tested again with correct callees standing in.

That run holds a part of the reference, so nothing of its records is kept but whether each test
agrees with the reference's, or with a known mistake's.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from autograder.course.bundle import Bundle
from autograder.course.excerpts import excerpt
from autograder.kit.judging.judge import Judge, Oracle
from autograder.kit.judging.verdict import Verdict
from autograder.kit.records import Records
from autograder.kit.spec import MistakeSpec, TestSpec
from autograder.kit.statuses import Status

# Runs tests with these exercises taken from these sources.
Retest = Callable[[Sequence[TestSpec], frozenset[str], Mapping[str, bytes]], Records]


@dataclass(frozen=True)
class Retried:
    """How an exercise does with stand-ins. It holds no text, value or line from that run."""

    stand_ins: list[str]
    score: float
    passed: bool
    fails_only_edges: bool
    # The failed test that explains most.
    lead: TestSpec | None
    mistakes: list[MistakeSpec]


def reference_for(bundle: Bundle, caller: Verdict, stand_ins: Iterable[str]) -> dict[str, bytes]:
    """The stand-ins' source. It holds no exercise that the caller's reference does not call."""
    withheld = frozenset(bundle.spec.exercises.keys() - caller.callees)
    files = excerpt(tuple(bundle.solutions.items()), frozenset(stand_ins), withheld)
    return {file: text.encode() for file, text in files.items()}


class StandIns:
    def __init__(self, bundle: Bundle, tests: Sequence[TestSpec], oracle: Oracle) -> None:
        self._bundle, self._tests, self._oracle = bundle, tests, oracle

    def retry(self, verdicts: Sequence[Verdict], retest: Retest) -> dict[str, Retried]:
        """By exercise, for those that fail and whose reference calls one that is faulty."""
        faulty = {verdict.exercise for verdict in verdicts if verdict.status != Status.PASSED}
        retried = {}
        # Callees first: one that passes with stand-ins is right, and needs none itself.
        for verdict in sorted(verdicts, key=lambda verdict: len(verdict.callees)):
            stand_ins = frozenset(verdict.callees & faulty)
            if stand_ins and verdict.exercise in faulty and not verdict.is_untouched:
                reference = reference_for(self._bundle, verdict, stand_ins)
                records = retest(verdict.tests, stand_ins, reference)
                retried[verdict.exercise] = self._judge(verdict.exercise, stand_ins, records)
                if retried[verdict.exercise].passed:
                    faulty.remove(verdict.exercise)
        return retried

    def _judge(self, exercise: str, stand_ins: frozenset[str], records: Records) -> Retried:
        spec = self._bundle.spec
        verdict = Judge(spec, self._tests, self._oracle, records).verdict(exercise)
        # The student cannot see this run, so a name that is found in it must not cost points.
        unnamed = Judge(spec, self._tests, self._oracle, records, names_mistakes=False)
        return Retried(
            stand_ins=[name for name in spec.exercises if name in stand_ins],
            score=max(verdict.score, unnamed.verdict(exercise).score),
            passed=verdict.status == Status.PASSED,
            fails_only_edges=verdict.fails_only_edges,
            lead=verdict.lead if verdict.differences else None,
            mistakes=verdict.mistakes,
        )

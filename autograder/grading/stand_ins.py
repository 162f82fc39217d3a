"""Makes one fault cost once: a failing caller is tested again with correct callees standing in.

That run holds a part of the reference, so a result tells only whether each test agrees with the
reference's or with a known mistake's, and the number of the faulty line.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from autograder.course.bundle import Bundle
from autograder.course.excerpts import excerpt
from autograder.grading.locator import Locator
from autograder.grading.oracle import LiveOracle
from autograder.grading.record_source import RecordSource
from autograder.kit.judging.judge import Judge
from autograder.kit.judging.verdict import Verdict
from autograder.kit.location import Location, Slip, SourceLine
from autograder.kit.recording.places import TEXT_LIMIT
from autograder.kit.recording.statements import source_text
from autograder.kit.spec import MistakeSpec, TestSpec
from autograder.kit.statuses import Status
from autograder.sandbox.steps import Work


@dataclass(frozen=True)
class Retried:
    """How an exercise does with stand-ins. It holds no text or value from that run."""

    stand_ins: list[str]
    score: float
    passed: bool
    fails_only_edges: bool
    # The failed test that explains most.
    lead: TestSpec | None
    mistakes: list[MistakeSpec]
    location: Location
    search_was_cut_short: bool


def reference_for(bundle: Bundle, caller: Verdict, stand_ins: Iterable[str]) -> dict[str, bytes]:
    """The stand-ins' source. It holds no exercise that the caller's reference does not call."""
    withheld = frozenset(bundle.spec.exercises.keys() - caller.callees)
    files = excerpt(tuple(bundle.solutions.items()), frozenset(stand_ins), withheld)
    return {file: text.encode() for file, text in files.items()}


class StandIns:
    def __init__(
        self,
        bundle: Bundle,
        tests: Sequence[TestSpec],
        oracle: LiveOracle,
        record_source: RecordSource,
        locator: Locator,
    ) -> None:
        self._bundle, self._tests, self._oracle = bundle, tests, oracle
        self._record_source, self._locator = record_source, locator

    def retry(self, work: Work, verdicts: Sequence[Verdict]) -> dict[str, Retried]:
        """By exercise, for those that fail and whose reference calls one that is faulty."""
        faulty = {verdict.exercise for verdict in verdicts if verdict.status != Status.PASSED}
        retried = {}
        # Callees first: one that passes with stand-ins is right, and needs none itself.
        for verdict in sorted(verdicts, key=lambda verdict: len(verdict.callees)):
            stand_ins = frozenset(verdict.callees & faulty)
            if stand_ins and verdict.exercise in faulty and not verdict.is_untouched:
                reference = reference_for(self._bundle, verdict, stand_ins)
                helped = replace(work, stand_ins=stand_ins, reference=reference)
                trusted = self._bundle.spec.exercises.keys() - (faulty - stand_ins)
                retried[verdict.exercise] = self._retry(helped, verdict, trusted)
                if retried[verdict.exercise].passed:
                    faulty.remove(verdict.exercise)
        return retried

    def _retry(self, helped: Work, own: Verdict, trusted: set[str]) -> Retried:
        spec = self._bundle.spec
        records = self._record_source.run(helped, self._oracle, own.tests).records
        verdict = Judge(spec, self._tests, self._oracle, records).verdict(own.exercise)
        verdict = self._locator.located(helped, verdict, trusted)
        # The student cannot see this run, so a name that is found in it must not cost points.
        unnamed = Judge(spec, self._tests, self._oracle, records, names_mistakes=False)
        return Retried(
            stand_ins=[name for name in spec.exercises if name in helped.stand_ins],
            score=max(verdict.score, unnamed.verdict(own.exercise).score),
            passed=verdict.status == Status.PASSED,
            fails_only_edges=verdict.fails_only_edges,
            lead=verdict.lead if verdict.differences else None,
            mistakes=verdict.mistakes,
            location=_line_alone(verdict.location or Location(), helped),
            search_was_cut_short=verdict.search_was_cut_short,
        )


def _line_alone(found: Location, work: Work) -> Location:
    """The faulty line as the student's file has it, and the number of slips."""
    if not found.suspect:
        return Location()
    file, number = found.suspect.file, found.suspect.number
    text = "".join(source_text(work.sources.get(file, b"")).split("\n")[number - 1 : number])
    line = SourceLine(file, number, text.strip()[:TEXT_LIMIT])
    return Location(line, slips=[Slip(line, "")] * len(found.slips))

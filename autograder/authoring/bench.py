"""Runs trusted implementations in this process: the reference, its edits and the stubs."""

import gc
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from autograder.authoring.digests import public_code_digest
from autograder.course.bundle import Bundle
from autograder.grading.oracle import LiveOracle, cases_that_count
from autograder.grading.plain_cases import plain_cases
from autograder.grading.trusted import TrustedRun, program_of
from autograder.kit.explaining.messages import explain
from autograder.kit.judging.judge import Judge
from autograder.kit.judging.verdict import Verdict
from autograder.kit.recording.cases import Case
from autograder.kit.recording.program import Program
from autograder.kit.recording.room import write_files
from autograder.kit.recording.tensors import use_one_thread
from autograder.kit.records import Record
from autograder.kit.startup import import_quickly
from autograder.kit.statuses import Status
from autograder.sandbox.collecting import collect_cases


class Bench:
    def __init__(self, bundle: Bundle) -> None:
        if bundle.spec.has_torch:
            import_quickly("torch")
            use_one_thread()
        self.bundle, self.spec = bundle, bundle.spec
        write_files(bundle.data, folder := bundle.room.top / "collected")
        collected = collect_cases(bundle.tests, folder, bundle.spec.dropped)
        collected += plain_cases(bundle) if bundle.spec.has_plain_tests else []
        self.public_tests = [case.spec for case in collected if not case.spec.hidden]
        self.cases = [case for case in cases_that_count(bundle, collected) if not case.spec.gpu]
        self.tests = [case.spec for case in self.cases]
        self.stubs = bundle.stubs
        self._oracles: dict[str, LiveOracle] = {}

    @cached_property
    def public_code_digest(self) -> str:
        return public_code_digest(self.bundle)

    def oracle(self, seed: str) -> LiveOracle:
        if seed not in self._oracles:
            self._oracles[seed] = LiveOracle(self.bundle, self.cases, seed)
        return self._oracles[seed]

    def forget_mistakes(self) -> None:
        """Frees the records of the mistakes that have been run, which are many."""
        for oracle in self._oracles.values():
            oracle.forget_mistakes()

    def run(self, program: Program, seed: str, exercises: Iterable[str]) -> dict[str, Record]:
        wanted = set(exercises)
        return self.run_cases(program, seed, [c for c in self.cases if c.spec.exercise in wanted])

    def run_cases(self, program: Program, seed: str, cases: Iterable[Case]) -> dict[str, Record]:
        trusted = TrustedRun(program, seed, self.bundle.limits.seconds)
        exercises = self.spec.exercises
        return {c.spec.name: trusted.record(c, exercises[c.spec.exercise].banned) for c in cases}

    def judge(self, records: Mapping[str, Record], seed: str, names_mistakes: bool = True) -> Judge:
        return Judge(self.spec, self.tests, self.oracle(seed), records, names_mistakes)

    def verdicts(
        self, sources: Mapping[str, str], seed: str, exercises: Iterable[str] | None = None
    ) -> list[Verdict]:
        names = list(exercises or self.spec.exercises)
        judge = self.judge(self.run(program_of(self.bundle, sources), seed, names), seed)
        return [judge.verdict(name) for name in names]

    def basic_faults(self, seed: str, exercises: Sequence[str] = ()) -> list[str]:
        """Where the reference does not earn full marks, or a stub earns any."""
        faults = [
            f"The reference does not earn full marks on {verdict.exercise}:\n"
            + (explain(verdict) or "It has no test that earns points: one with assert_match.")
            for verdict in self.verdicts(self.bundle.solutions, seed, exercises)
            if verdict.score != self.spec.exercises[verdict.exercise].points
        ]
        return faults + [
            f"The stub of {verdict.exercise} is '{verdict.status}' with {verdict.score:g} points, "
            "and should be not started. Put its solution between the ### markers."
            for verdict in self.verdicts(self.stubs, seed, exercises)
            # A plain test may catch the stub's exception, and fail in its own words.
            if verdict.score or verdict.status != Status.NOT_STARTED and not verdict.is_plain
        ]


_latest: dict[str, Bench] = {}


def latest_bench(bundle: Bundle) -> Bench:
    """The same one until another bundle is asked for, since making one means collecting tests."""
    if bundle.fingerprint not in _latest:
        _latest.clear()
        _latest[bundle.fingerprint] = Bench(bundle)
        gc.freeze()  # Or each collection would pass over all of torch's objects.
    return _latest[bundle.fingerprint]

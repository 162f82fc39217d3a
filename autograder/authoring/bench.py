"""Runs trusted implementations in this process: the reference, its edits and the stubs."""

import warnings
from collections.abc import Iterable, Mapping

import torch

from autograder.course.bundle import Bundle
from autograder.course.stubs import stub_of
from autograder.judging.oracle import LiveOracle, cases_that_count, program_of
from autograder.kit.cases import Case, run_case
from autograder.kit.judge import Judge, Verdict
from autograder.kit.messages import explain
from autograder.kit.program import Program
from autograder.kit.records import Record
from autograder.kit.spec import PUBLIC_SEEDS
from autograder.running.collecting import collect_cases


class Bench:
    def __init__(self, bundle: Bundle) -> None:
        torch.set_num_threads(1)  # The tensors are tiny.
        self.bundle, self.spec = bundle, bundle.spec
        collected = collect_cases(bundle.tests)
        self.public_cases = [case for case in collected if not case.spec.hidden]
        self.cases = [case for case in cases_that_count(bundle, collected) if not case.spec.gpu]
        self.tests = [case.spec for case in self.cases]
        self.stubs = {file: stub_of(text, file) for file, text in bundle.solutions.items()}
        self._oracles: dict[str, LiveOracle] = {}

    def oracle(self, seed: str) -> LiveOracle:
        if seed not in self._oracles:
            self._oracles = {s: o for s, o in self._oracles.items() if s in PUBLIC_SEEDS}
            self._oracles[seed] = LiveOracle(self.bundle, self.cases, seed)
        return self._oracles[seed]

    def run(self, program: Program, seed: str, exercises: Iterable[str]) -> dict[str, Record]:
        wanted = set(exercises)
        return self.run_cases(program, seed, [c for c in self.cases if c.spec.exercise in wanted])

    def run_cases(self, program: Program, seed: str, cases: Iterable[Case]) -> dict[str, Record]:
        exercises = self.spec.exercises
        with warnings.catch_warnings(action="ignore"):
            return {
                case.spec.name: run_case(case, program, seed, exercises[case.spec.exercise].banned)
                for case in cases
            }

    def judge(self, records: Mapping[str, Record], seed: str) -> Judge:
        return Judge(self.spec, self.tests, self.oracle(seed), records)

    def verdicts(
        self, sources: Mapping[str, str], seed: str, exercises: Iterable[str] | None = None
    ) -> list[Verdict]:
        names = list(exercises or self.spec.exercises)
        judge = self.judge(self.run(program_of(self.bundle, sources), seed, names), seed)
        return [judge.verdict(name) for name in names]

    def callers(self, exercise: str, seed: str) -> list[str]:
        """The other exercises whose reference solutions call this one."""
        return [
            name
            for name in self.spec.exercises
            if name != exercise
            if any(exercise in r.used for r in (self.oracle(seed).records(name) or {}).values())
        ]

    def basic_faults(self, seed: str) -> list[str]:
        """Unless the reference earns full marks and the stubs nothing, no grade means anything."""
        faults = [
            f"The reference does not earn full marks on {verdict.exercise}:\n"
            + (explain(verdict) or "It has no test that earns points: one with assert_match.")
            for verdict in self.verdicts(self.bundle.solutions, seed)
            if verdict.score != self.spec.exercises[verdict.exercise].points
        ]
        return faults + [
            f"The stub of {verdict.exercise} is '{verdict.status}' with {verdict.score:g} points, "
            "and should be not started. Put its solution between the ### markers."
            for verdict in self.verdicts(self.stubs, seed)
            if verdict.score or verdict.status != "not_started"
        ]

"""One run of a student's files against a release, on the student's own machine."""

import contextlib
import io
import sys
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from .cases import Case, run_case
from .judge import UNFINISHED, Judge, Verdict
from .matching import Records
from .program import Program
from .records import Record
from .release import Release, ShippedOracle

# A laptop is slower and busier than the limit in grading assumes.
SLOWER_AT_HOME = 3


class Workbench:
    def __init__(self, folder: Path, release: Release, seed: str) -> None:
        self.spec, self.seed = release.spec, seed
        self.known_tests = {test.name for test in release.tests}
        self.tests = [test for test in release.tests if self.spec.gpu_points or not test.gpu]
        self.seconds = self.spec.seconds * SLOWER_AT_HOME
        self.oracle = ShippedOracle(release, seed)
        # Every collected case, selected or not.
        self.cases: dict[str, Case] = {}
        self.records: dict[str, Record] = {}
        present = [file for file in self.spec.files if (folder / file).is_file()]
        sources = {file: (folder / file).read_bytes() for file in present}
        self.program = Program(sources, self.spec.files, self.spec.homes, folder)
        self._timed_out: dict[str, Record] = {}
        self._judge: Judge | None = None

    def run(self, case: Case) -> Record:
        __tracebackhide__ = True
        name, exercise = case.spec.name, self.spec.exercises[case.spec.exercise]
        record = self._timed_out.get(exercise.name)
        record = record or run_case(case, self.program, self.seed, exercise.banned)
        if stop := record.stop:
            if stop.error in ("KeyboardInterrupt", "BdbQuit", "Exit"):
                raise KeyboardInterrupt
            if stop.error == "Failed" and stop.text.startswith("Timeout"):
                stop.error = "import" if stop.kind == "import" else ""
                stop.kind, stop.text = "timeout", f"{self.seconds:g}"
            if stop.kind == "timeout":
                self._timed_out[exercise.name] = record
        if name not in self.records:
            self._judge = None
        self.records[name] = record
        return record

    def complete(self, exercise: str, before_each: Callable[[], None]) -> None:
        """Quietly run the rest of the tests of an exercise, and of those that it calls.

        It takes all of them to name a mistake, and `-x` or `-k` would leave some out.
        """
        waiting, seen = [exercise], set()
        with (
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
            mock.patch.object(sys, "breakpointhook", lambda *args, **kwargs: None),
        ):
            while waiting:
                seen.add(name := waiting.pop())
                for test in self.tests:
                    if test.exercise == name and test.name in self.cases and not test.gpu:
                        if test.name not in self.records:
                            before_each()
                            self.run(self.cases[test.name])
                        waiting += set(self.records[test.name].used) - seen - set(waiting)

    def verdict(self, exercise: str) -> Verdict:
        self._judge = self._judge or Judge(self.spec, self.tests, self.oracle, self.records)
        return self._judge.verdict(exercise)

    def verdict_of_one(self, case: Case) -> Verdict:
        """Of this test alone, whether or not it counts towards the score."""
        alone = {case.spec.name: self.records[case.spec.name]}
        return Judge(self.spec, [case.spec], _ReferenceOnly(self.oracle), alone).verdict(
            case.spec.exercise
        )

    def first_to_fix(self) -> Verdict | None:
        """A started exercise comes before an untouched one, and a callee before its caller."""
        verdicts = [self.verdict(name) for name in self.spec.exercises]
        faulty = [verdict for verdict in verdicts if verdict.status != "passed"]
        return min(faulty, key=lambda v: (bool(v.fix_first), v.status in UNFINISHED), default=None)


class _ReferenceOnly:
    def __init__(self, oracle: ShippedOracle) -> None:
        self._oracle = oracle

    def records(self, exercise: str, variants: tuple[str, ...] = ()) -> Records | None:
        return None if variants else self._oracle.records(exercise)

"""One run of a student's files against a release, on the student's own machine."""

import contextlib
import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from unittest import mock

from ..judging.judge import Judge, ReferenceOnly
from ..judging.verdict import Verdict
from ..recording.cases import Case, run_case
from ..recording.program import Program
from ..records import Record, Stop
from ..release import Release, ShippedOracle
from ..spec import TestSpec
from ..statuses import Status, StopKind
from .folder import read_sources

# A laptop is slower and busier than the limit in grading assumes.
SLOWER_AT_HOME = 3


class Workbench:
    def __init__(
        self, folder: Path, release: Release, seed: str, sources: Mapping[str, bytes] | None = None
    ) -> None:
        """`sources` stand in for the files in `folder`."""
        self.folder, self.spec, self.seed = folder, release.spec, seed
        self.is_last_seed = seed == release.seeds[-1]
        self.known_tests = {test.name for test in release.tests}
        self.tests = [test for test in release.tests if self.spec.gpu_points or not test.gpu]
        self.seconds = self.spec.seconds * SLOWER_AT_HOME
        self.oracle = ShippedOracle(release, release.tests, seed)
        # Every collected case, selected or not.
        self.cases: dict[str, Case] = {}
        self.records: dict[str, Record] = {}
        # Whether Ctrl-C, or leaving the debugger, inside the student's code ends the run.
        self.is_interactive = True
        sources = read_sources(folder, self.spec.files) if sources is None else sources
        self.program = Program(
            sources, self.spec.files, self.spec.homes, self.spec.attributes, folder
        )
        self._given_up: dict[str, Record] = {}
        self._judge: Judge | None = None

    def run(self, case: Case) -> Record:
        __tracebackhide__ = True
        name, exercise = case.spec.name, self.spec.exercises[case.spec.exercise]
        record = self._given_up.get(exercise.name)
        record = record or run_case(case, self.program, self.seed, exercise.banned)
        if stop := record.stop:
            if self.is_interactive and stop.error in ("KeyboardInterrupt", "BdbQuit", "Exit"):
                raise KeyboardInterrupt
            if stop.error == "Failed" and stop.text.startswith("Timeout"):
                stop.error = "import" if stop.kind == StopKind.IMPORT else ""
                stop.kind, stop.text = StopKind.TIMEOUT, f"{self.seconds:g}"
            if stop.kind == StopKind.TIMEOUT:
                self._given_up[exercise.name] = record
        if name not in self.records:
            self._judge = None
        self.records[name] = record
        return record

    def give_up(self, exercise: str, stop: Stop) -> None:
        """Makes every test of the exercise end with `stop`, without being run."""
        self._given_up[exercise] = Record(stop=stop)

    def complete(self, exercise: str, before_each: Callable[[], None]) -> None:
        """Quietly run the rest of the tests of an exercise, and of those that it calls.

        It takes all of them to name a mistake, and `-x` or `-k` would leave some out.
        """
        with (
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
            mock.patch.object(sys, "breakpointhook", lambda *args, **kwargs: None),
        ):
            for test in self.remaining([exercise]):
                before_each()
                self.run(self.cases[test.name])

    def remaining(self, exercises: Iterable[str], on_gpu: bool = False) -> Iterator[TestSpec]:
        """Tests yet to run, of these exercises and then of what they called. Run each in turn."""
        queue = list(exercises)
        for name in queue:
            for test in self.tests:
                if test.exercise == name and test.name in self.cases and (on_gpu or not test.gpu):
                    if test.name not in self.records:
                        yield test
                    queue += [used for used in self.records[test.name].used if used not in queue]

    def verdict(self, exercise: str) -> Verdict:
        self._judge = self._judge or Judge(self.spec, self.tests, self.oracle, self.records)
        return self._judge.verdict(exercise)

    def verdict_of_one(self, case: Case) -> Verdict:
        """The verdict on this test alone, whether or not it counts towards the score."""
        alone = {case.spec.name: self.records[case.spec.name]}
        return Judge(self.spec, [case.spec], ReferenceOnly(self.oracle), alone).verdict(
            case.spec.exercise
        )

    def first_to_fix(self) -> Verdict | None:
        """The fault to explain: a callee before its caller, a started exercise before a stub."""
        verdicts = [self.verdict(name) for name in self.spec.exercises]
        faulty = [verdict for verdict in verdicts if verdict.status != Status.PASSED]
        return min(
            faulty, key=lambda v: (bool(v.fix_first), v.status == Status.NOT_STARTED), default=None
        )

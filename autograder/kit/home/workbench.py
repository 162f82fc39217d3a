"""One run of a student's files against a release, on the student's own machine."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..i18n import _
from ..judging.judge import Judge
from ..judging.verdict import Verdict
from ..locating.clues import CLUES_PATH
from ..recording.cases import Case, run_case
from ..recording.given import with_given_code
from ..recording.output import quietly
from ..recording.program import Place, Program
from ..recording.room import Room, write_files
from ..records import Record, Stop
from ..release import Release, ShippedOracle
from ..spec import MOST_HANGS_IN_A_ROW, PLAIN, AssignmentSpec, TestSpec, is_plain
from ..startup import SPEC_PATH, read_workspace
from ..statuses import Status, StopKind
from .folder import changed_files, read_sources
from .protocol import StepKey

# A laptop is slower and busier than the limit in grading assumes.
SLOWER_AT_HOME = 3


class Workbench:
    def __init__(
        self,
        folder: Path,
        release: Release,
        seed: str,
        room: Room | None,
        sources: Mapping[str, bytes] | None = None,
    ) -> None:
        """`sources` stand in for the files in `folder`."""
        self.folder, self.spec, self.seed = folder, release.spec, seed
        self.release, self.room = release, room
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
        self.program = Program(with_given_code(sources, self.spec), self.spec.outline, room, folder)
        self.program.announce = self._announce
        # Told of each test and top-level statement before it runs, and its name for the student.
        self.begin: Callable[[StepKey, str], None] = lambda key, name: None
        # Verdicts that have been searched for their faulty line.
        self.located: dict[str, Verdict] = {}
        self._given_up: dict[str, Record] = {}
        self._hangs: Counter[str] = Counter()
        self._judge: Judge | None = None

    def load(self, exercise: str) -> None:
        """Imports the exercise's file, with a time limit for each statement."""
        for file in self.spec.files if self.spec.has_plain_tests else [self.spec.homes[exercise]]:
            self.program.load(file)
        for stop in self.program.skipped.values():
            self._recognise(stop)

    def run(self, case: Case) -> Record:
        __tracebackhide__ = True
        test, exercise = case.spec, self.spec.exercises[case.spec.exercise]
        key = test.name if test.edge or test.is_plain else exercise.name
        self.load(exercise.name)
        record = self._given_up.get(exercise.name) or self._given_up.get(key)
        if record is None:
            self.begin(key, exercise.name)
            record = run_case(case, self.program, self.seed, exercise.banned)
        if record.stop and self._recognise(record.stop).kind.is_fatal:
            self._hangs[exercise.name] += test.is_plain
            is_hopeless = self._hangs[exercise.name] >= MOST_HANGS_IN_A_ROW
            self._given_up[exercise.name if is_hopeless else key] = record
        else:
            self._hangs[exercise.name] = 0
        if test.name not in self.records:
            self._judge = None
        self.records[test.name] = record
        return record

    def give_up(self, key: StepKey, stop: Stop) -> None:
        """Makes what `key` stands for end with `stop`, without being run."""
        if isinstance(key, str):
            self._given_up[key] = Record(stop=stop)
        else:
            self.program.skipped[key] = replace(stop, file=key[0], line=key[1])

    def _announce(self, place: Place) -> None:
        self.begin(place, _("{file}, line {line}").format(file=place[0], line=place[1]))

    def _recognise(self, stop: Stop) -> Stop:
        """Tells Ctrl-C and pytest-timeout's exception from the student's own."""
        if self.is_interactive and stop.error in ("KeyboardInterrupt", "BdbQuit", "Exit"):
            raise KeyboardInterrupt
        if stop.error == "Failed" and stop.text.startswith("Timeout"):
            stop.error, stop.text = "", f"{self.seconds:g}"
            stop.kind = stop.kind if stop.kind == StopKind.IMPORT else StopKind.TIMEOUT
        return stop

    def complete(self, exercise: str) -> None:
        """Quietly run the rest of the tests of an exercise, and of those that it calls.

        It takes all of them to name a mistake, and `-x` or `-k` would leave some out.
        """
        with quietly():
            for test in self.remaining([exercise]):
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
        return self.located.get(exercise) or self._judge.verdict(exercise)

    def is_fully_run(self, exercise: str) -> bool:
        return all(test.name in self.records for test in self.tests if test.exercise == exercise)

    def verdict_of_one(self, case: Case) -> Verdict:
        """The verdict on this test alone, whether or not it counts towards the score."""
        alone = {case.spec.name: self.records[case.spec.name]}
        tests = [*(test for test in self.tests if test.name != case.spec.name), case.spec]
        judge = Judge(self.spec, tests, self.oracle, alone, names_mistakes=False)
        return judge.verdict(case.spec.exercise)

    def faults(self) -> list[Verdict]:
        verdicts = map(self.verdict, self.spec.exercises)
        faults = [verdict for verdict in verdicts if verdict.status != Status.PASSED]
        return sorted(faults, key=self.is_optional)

    def is_optional(self, verdict: Verdict) -> bool:
        """Extra credit that is not begun must not hold up the rest."""
        is_extra = self.spec.exercises[verdict.exercise].extra_credit
        return is_extra and verdict.status == Status.NOT_STARTED

    def mismatch(self, verdicts: Iterable[Verdict]) -> str:
        """What to say in place of these failures, if a changed test may be their cause."""
        failed = (v for v in verdicts if v.status in (Status.FAILED, Status.ERROR))
        tests = [t for v in failed for t in v.tests if t.name in v.differences and not t.is_plain]
        own = {f"tests/{test.name.partition('::')[0]}" for test in tests}
        # Any test may use the recorded outputs, or a helper.
        if not own or not (
            files := [f for f in self._changed_tests if f in own or "/test_" not in f]
        ):
            return ""
        text = _(
            "The tests do not match their recorded outputs: {files} is not as it was released. "
            "So a failure says nothing about your code."
        )
        advice = (
            _("Run the command that made the workspace again.")
            if read_workspace(self.folder.parent)
            else _("Get the whole assignment's latest zip, and run: python check.py update NEW.zip")
        )
        return f"{text.format(files=', '.join(files))} {advice}"

    @cached_property
    def _changed_tests(self) -> list[str]:
        """The recorded outputs and the files that they were made with, if they differ now."""
        folder = self.folder
        inside = f"{folder.name}/" if read_workspace(folder.parent) else ""

        def is_recorded(path: str) -> bool:
            own = path.removeprefix(inside)
            return (
                own.startswith("tests/")
                and own not in (SPEC_PATH, CLUES_PATH)
                and not is_plain(own)
            )

        changed = changed_files(folder.parent if inside else folder, is_recorded)
        return [path.removeprefix(inside) for path in changed]

    def first_to_fix(self) -> Verdict | None:
        return min(self.faults(), key=can_wait, default=None)


def room_for(folder: Path, spec: AssignmentSpec, top: Path | None = None) -> Room | None:
    """None if the assignment works with no files."""
    if not spec.disk_mb:
        return None
    room = Room(top)
    write_files(read_sources(folder, spec.data), room.shelf)
    return room


def cases_of_plain_tests(folder: Path, release: Release, room: Room | None) -> dict[str, Case]:
    if not (room and release.spec.has_plain_tests):
        return {}
    # A release without plain tests lacks these modules.
    from ..plain.running import PlainTests
    from ..plain.shelving import shelved

    paths = (path for top in ("tests", "hidden") for path in (folder / top / PLAIN).rglob("*"))
    names = [path.relative_to(folder).as_posix() for path in paths if path.suffix != ".pyc"]
    write_files(shelved(read_sources(folder, names), release.spec.doctests), room.shelf)
    os.environ["MPLBACKEND"] = "Agg"  # Or a notebook's plt.show() would wait for its window.
    plain = PlainTests(room, release.spec.outline.modules)
    return {test.name: plain.case(test) for test in release.tests if test.is_plain}


def can_wait(verdict: Verdict) -> tuple[bool, ...]:
    """Orders faults: a callee before its caller, then started work, then core faults."""
    return bool(verdict.fix_first), verdict.status == Status.NOT_STARTED, verdict.fails_only_edges

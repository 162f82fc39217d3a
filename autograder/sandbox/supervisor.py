"""Takes one submission through its tests, starting a new process after each one that dies."""

import contextlib
import pickle
import signal
import sys
import time
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import psutil

from autograder.errors import GraderFault
from autograder.kit.i18n import _
from autograder.kit.locating.clues import Quest
from autograder.kit.recording.program import Place
from autograder.kit.records import ORDINARY_VALUES, Record, Stop, decode, sizes_in
from autograder.kit.spec import MOST_HANGS_IN_A_ROW, TestSpec
from autograder.kit.statuses import StopKind
from autograder.sandbox import disk, frames
from autograder.sandbox.child import CHANNEL_CLOSED, OUT_OF_MEMORY
from autograder.sandbox.clock import POLL_SECONDS, Clock
from autograder.sandbox.hidden import HiddenFiles
from autograder.sandbox.launchers import Launcher
from autograder.sandbox.setup import Setup
from autograder.sandbox.steps import BEGINS, ChildPlan, ImportFile, Locate, RunTest, Step, Work

MOST_THREADS = 64
# An import may bring in parts of torch that are not loaded yet.
IMPORT_ALLOWANCE = 2
# A search ends by its count of steps, in a few seconds. This is for code that is slow in itself.
LEAST_SECONDS_TO_LOCATE = 30
# Each costs a process, and perhaps a time limit. After this many, the file is lost as a whole.
MOST_FATAL_STATEMENTS = 5
# SIGHUP, SIGKILL and SIGTERM: an administrator's doing, or a machine short of memory.
SENT_FROM_OUTSIDE = (1, 9, 15)


@dataclass
class Run:
    records: dict[str, Record] = field(default_factory=dict)
    # Exercises that shared their process with an earlier one, whose threads or patches remain.
    shared_a_process: set[str] = field(default_factory=set)
    # Top-level statements that hung or crashed a process. No later process need try them.
    fatal_statements: dict[Place, Stop] = field(default_factory=dict)
    # Those that failed otherwise, by the child's own word.
    failed_statements: dict[Place, Stop] = field(default_factory=dict)
    # A child names each file before any of its code runs.
    files_loaded: set[str] = field(default_factory=set)
    # See RecordSource.run.
    spared: set[str] = field(default_factory=set)

    def add(self, later: "Run") -> None:
        for name, part in vars(later).items():
            vars(self)[name].update(part)


class Supervisor:
    def __init__(self, setup: Setup, launcher: Launcher) -> None:
        self._setup, self._launcher, self._homes = setup, launcher, setup.outline.homes
        self._most_values, self._expected_bytes = ORDINARY_VALUES, 0
        self.hidden_files: HiddenFiles | None = None

    def check(self) -> None:
        """Raises GraderFault unless a process can be started and confined."""
        list(self._in_one_process(ChildPlan(Work({}), "", []), (), set(), set()))

    def make_room_for(self, expected: Iterable[Record]) -> None:
        """Lets children send results as large as the reference's, twice over."""
        sizes = sizes_in(expected)
        self._most_values = max([ORDINARY_VALUES, *sizes])
        self._expected_bytes = 2 * 8 * sum(sizes)

    def preload(self, modules: Iterable[str]) -> None:
        """Has the parts of libraries among these imported once, and not in every child."""
        libraries = {"numpy", "pygments", *sys.stdlib_module_names, *self._setup.outline.modules}
        self._launcher.preload([m for m in modules if m.partition(".")[0] in libraries])

    def run(
        self, work: Work, seed: str, tests: Sequence[TestSpec], until_a_hang: bool = False
    ) -> Run:
        run, pending = Run(fatal_statements=dict(work.skipped)), list(tests)
        retried: set[Step] = set()
        while pending:
            steps = list(dict.fromkeys(step for test in pending for step in self._steps_of(test)))
            first = pending[0].exercise
            own = {s for test in pending if test.exercise == first for s in self._steps_of(test)}
            work = replace(work, skipped=run.fatal_statements)
            plan = ChildPlan(work, seed, steps, self._most_values, any(t.hidden for t in pending))
            shared = set(steps) - own
            for step, record in self._in_one_process(plan, shared, retried, run.files_loaded):
                if isinstance(step, ImportFile):
                    _note_import(run, step.file, record)
                    continue
                assert isinstance(step, RunTest)
                run.records[step.test] = record
                if record.stop and record.stop.kind.is_fatal:
                    for test in _lost_with(step, tests, run):
                        run.records.setdefault(test.name, record)
            done = {test.exercise for test in pending if test.name in run.records}
            run.shared_a_process |= done - {first}
            pending = [test for test in pending if test.name not in run.records]
            if until_a_hang and any(has_hung(test, run) for test in tests):
                break
        return run

    def locate(self, work: Work, quest: Quest) -> str:
        """What a child says that its search has found. Nothing if it did not get to the end."""
        steps: list[Step] = [ImportFile(self._homes[quest.exercise]), Locate(quest)]
        plan = ChildPlan(work, quest.seed, steps)
        records = dict(self._in_one_process(plan, (), set(steps), set()))
        return "".join(entry.text for entry in records.get(steps[-1], Record()).entries)

    def _seconds_for(self, step: Step) -> float:
        if isinstance(step, Locate):
            return max(LEAST_SECONDS_TO_LOCATE, self._setup.seconds)
        return self._setup.seconds * (IMPORT_ALLOWANCE if isinstance(step, ImportFile) else 1)

    def _steps_of(self, test: TestSpec) -> list[Step]:
        # Collecting the plain tests can import any file.
        files = self._setup.outline.files if test.is_plain else [self._homes[test.exercise]]
        return [*map(ImportFile, files), RunTest(test.name, test.exercise)]

    def _in_one_process(
        self, plan: ChildPlan, shared: Container[Step], retried: set[Step], loaded: set[str]
    ) -> Iterator[tuple[Step, Record]]:
        """Each step's record, up to and including the first that ends the process.

        The last is left out if that step deserves a new process. `shared` are the steps that
        follow another exercise, and `retried` those that have had their second chance. The files
        that the child names are added to `loaded`.
        """
        if self.hidden_files:
            self.hidden_files.show(plan.has_hidden_tests)
        channel, pid = self._launcher.start()
        fatal = None
        try:
            reader = frames.Reader(channel, self._expected_bytes)
            try:
                # No student code has run yet, so this much can be believed.
                if refusal := reader.wait_for(0):
                    raise GraderFault(refusal.decode())
                process = psutil.Process(pid)
                own_threads = process.num_threads()
                frames.send(channel, 0, pickle.dumps(plan))
            except (EOFError, OSError, psutil.Error) as error:
                raise GraderFault(f"a process for student code did not start: {error!r}") from None
            channel.settimeout(POLL_SECONDS)
            for number, step in enumerate(plan.steps, 1):
                most_threads = own_threads + (0 if step in shared else MOST_THREADS)
                wait = _Wait(reader, number, process, self._setup)
                record = wait.for_record(self._seconds_for(step), most_threads)
                loaded.update(wait.files)
                if record is None:
                    if step in shared:
                        return  # An earlier exercise's thread would use up this one's time.
                    text = _("more than {count} threads").format(count=MOST_THREADS)
                    record = Record(stop=Stop(StopKind.CRASH, text=text))
                if record.stop and record.stop.kind.is_fatal:
                    fatal = step, record.stop, wait.place
                    break
                yield step, record
        finally:
            code = self._launcher.stop()
            channel.close()
        if fatal:
            step, stop, (file, line) = fatal
            if stop.kind == StopKind.OUTPUT:
                stop.text = f"{self._setup.output_mb:g}"
            if not stop.text and -code in SENT_FROM_OUTSIDE and step not in retried:
                retried.add(step)
                return
            stop = Stop(stop.kind, text=stop.text or _describe_exit(code))
            if isinstance(step, ImportFile):
                if step in shared and stop.kind == StopKind.CRASH:
                    return  # It may be the doing of what an earlier exercise left behind.
                is_known = file in self._setup.outline.files
                stop.file, stop.line = (file, line) if is_known else (step.file, 0)
            yield step, Record(stop=stop)


def has_hung(test: TestSpec, run: Run) -> bool:
    """Whether it has timed out, and taken the other tests of its exercise with it."""
    stop = run.records[test.name].stop if test.name in run.records else None
    return bool(stop and stop.kind == StopKind.TIMEOUT) and not (test.edge or test.is_plain)


def _lost_with(step: RunTest, tests: Sequence[TestSpec], run: Run) -> list[TestSpec]:
    """The tests that are not tried once `step` has ended a process."""
    own = [test for test in tests if test.exercise == step.exercise]
    (ended,) = (test for test in own if test.name == step.test)
    if ended.is_plain:
        stops = [run.records[test.name].stop for test in own if test.name in run.records]
        hangs = sum(bool(stop and stop.kind.is_fatal) for stop in stops[-MOST_HANGS_IN_A_ROW:])
        return own if hangs == MOST_HANGS_IN_A_ROW else []
    return [] if ended.edge else own


def _note_import(run: Run, file: str, record: Record) -> None:
    stop, fatal = record.stop, run.fatal_statements
    if not (stop and stop.kind.is_fatal):
        run.failed_statements |= {(each.file, each.line): each for each in record.remarks}
        return
    statement = [(stop.file, stop.line)] if len(fatal) < MOST_FATAL_STATEMENTS else []
    untried = [place for place in (*statement, (stop.file, 0), (file, 0)) if place not in fatal]
    if not untried:
        raise GraderFault(f"a process ended with no student code in it: {stop.text}")
    fatal[untried[0]] = replace(stop, file=untried[0][0], line=untried[0][1])


class _Wait:
    """Waits for the record of one step."""

    def __init__(
        self, reader: frames.Reader, number: int, process: psutil.Process, setup: Setup
    ) -> None:
        self._reader, self._number, self._process, self._setup = reader, number, process, setup
        # The statement that the child last said it was beginning.
        self.place: Place = ("", 0)
        self.files: set[str] = set()

    def for_record(self, seconds: float, most_threads: int) -> Record | None:
        """The record, or None for too many threads. A crash with no text is the process's end."""
        clock = Clock(self._process)
        try:
            while (record := self._take()) is None:
                try:
                    self._reader.receive()
                except TimeoutError:
                    pass
                except EOFError:
                    # Killing it now would hide how it ends.
                    if self._process.status() == psutil.STATUS_ZOMBIE:
                        return Record(stop=Stop(StopKind.CRASH))
                    time.sleep(POLL_SECONDS / 10)
                if clock.charged() > seconds:
                    return Record(stop=Stop(StopKind.TIMEOUT, text=f"{seconds:g}"))
                if clock.threads > most_threads:
                    return None
                if self._has_filled_its_folder():
                    text = _("it wrote more than {size} MB of files")
                    size = f"{self._setup.disk_mb:g}"
                    return Record(stop=Stop(StopKind.CRASH, text=text.format(size=size)))
            return record
        except psutil.NoSuchProcess:
            # Where an ended process leaves no trace, its last records may still be unread.
            with contextlib.suppress(EOFError, TimeoutError, ValueError):
                while (record := self._take()) is None:
                    self._reader.receive()
                return record
            return Record(stop=Stop(StopKind.CRASH))
        except ValueError:
            text = _("its results were garbled or too large")
            return Record(stop=Stop(StopKind.CRASH, text=text))

    def _has_filled_its_folder(self) -> bool:
        setup = self._setup
        return bool(setup.room) and disk.exceeds(setup.disk_bytes, setup.scratch, self._process.pid)

    def _take(self) -> Record | None:
        while (payload := self._reader.take(self._number)) is not None:
            if not payload.startswith(BEGINS):
                return _believable(decode(payload))
            file, line = payload[len(BEGINS) :].decode().split(":")
            self.place = file, abs(int(line[:6]))
            self.files.update({file}.intersection(self._setup.outline.files))
        return None


def _believable(record: Record) -> Record:
    """Refuses a stop that only the supervisor may write. Its text is shown from a secret run."""
    if record.stop and record.stop.kind in (StopKind.TIMEOUT, StopKind.CRASH):
        raise ValueError("only the supervisor says that")
    if record.banned and record.banned.kind != StopKind.NOT_ALLOWED:
        raise ValueError("not a ban")
    return record


def _describe_exit(code: int) -> str:
    if code == CHANNEL_CLOSED:
        return _("it closed the file descriptor that carries its results")
    if code == OUT_OF_MEMORY:
        return _("it ran out of memory")
    if code < 0:
        return signal.strsignal(-code) or f"signal {-code}"
    return _("exit code {code}").format(code=code)

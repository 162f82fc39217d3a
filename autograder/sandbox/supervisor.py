"""Takes one submission through its tests, starting a new process after each one that dies."""

import contextlib
import pickle
import signal
import time
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import psutil

from autograder.errors import GraderFault
from autograder.kit.i18n import _
from autograder.kit.records import Record, Stop, decode
from autograder.kit.spec import TestSpec
from autograder.kit.statuses import StopKind
from autograder.sandbox import frames
from autograder.sandbox.child import CHANNEL_CLOSED, OUT_OF_MEMORY
from autograder.sandbox.clock import POLL_SECONDS, Clock
from autograder.sandbox.launchers import Launcher
from autograder.sandbox.setup import Setup
from autograder.sandbox.steps import ImportFile, Plan, RunTest, Step

MOST_THREADS = 64
# An import may bring in parts of torch that are not loaded yet.
IMPORT_ALLOWANCE = 2
# SIGHUP, SIGKILL and SIGTERM: an administrator's doing, or a machine short of memory.
SENT_FROM_OUTSIDE = (1, 9, 15)


@dataclass
class Run:
    records: dict[str, Record] = field(default_factory=dict)
    # Exercises that shared their process with an earlier one, whose threads or patches remain.
    shared_a_process: set[str] = field(default_factory=set)


class Supervisor:
    def __init__(self, setup: Setup, launcher: Launcher) -> None:
        self._setup, self._launcher = setup, launcher

    def check(self) -> None:
        """Raises GraderFault unless a process can be started and confined."""
        list(self._in_one_process(Plan({}, "", []), (), set()))

    def run(self, sources: Mapping[str, bytes], seed: str, tests: Sequence[TestSpec]) -> Run:
        run, pending = Run(), list(tests)
        retried: set[Step] = set()
        while pending:
            steps = list(dict.fromkeys(step for test in pending for step in self._steps_of(test)))
            first = pending[0].exercise
            own = {s for test in pending if test.exercise == first for s in self._steps_of(test)}
            plan = Plan(sources, seed, steps)
            for step, record in self._in_one_process(plan, set(steps) - own, retried):
                if record.stop and record.stop.kind.is_fatal:
                    if isinstance(step, ImportFile):
                        record.stop.error, record.stop.file = "import", step.file
                    for test in self._lost_with(step, pending):
                        run.records.setdefault(test.name, record)
                elif isinstance(step, RunTest):
                    run.records[step.test] = record
            done = {test.exercise for test in pending if test.name in run.records}
            run.shared_a_process |= done - {first}
            pending = [test for test in pending if test.name not in run.records]
        return run

    def _steps_of(self, test: TestSpec) -> list[Step]:
        return [ImportFile(self._setup.homes[test.exercise]), RunTest(test.name, test.exercise)]

    def _lost_with(self, step: Step, tests: Sequence[TestSpec]) -> list[TestSpec]:
        """The tests that are not tried once `step` has ended a process."""
        if isinstance(step, ImportFile):
            return [test for test in tests if self._setup.homes[test.exercise] == step.file]
        return [test for test in tests if test.exercise == step.exercise]

    def _in_one_process(
        self, plan: Plan, shared: Container[Step], retried: set[Step]
    ) -> Iterator[tuple[Step, Record]]:
        """Each step's record, up to and including the first that ends the process.

        The last is left out if that step deserves a new process. `shared` are the steps that
        follow another exercise, and `retried` those that have had their second chance.
        """
        channel, pid = self._launcher.start()
        fatal = None
        try:
            reader = frames.Reader(channel)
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
                allowance = IMPORT_ALLOWANCE if isinstance(step, ImportFile) else 1
                most_threads = own_threads + (0 if step in shared else MOST_THREADS)
                seconds = self._setup.seconds * allowance
                record = _await_record(reader, number, process, seconds, most_threads)
                if record is None:
                    if step in shared:
                        return  # An earlier exercise's thread would use up this one's time.
                    text = _("more than {count} threads").format(count=MOST_THREADS)
                    record = Record(stop=Stop(StopKind.CRASH, text=text))
                if record.stop and record.stop.kind.is_fatal:
                    fatal = step, record.stop
                    break
                yield step, record
        finally:
            code = self._launcher.stop()
            channel.close()
        if fatal:
            step, stop = fatal
            if stop.kind == StopKind.OUTPUT:
                stop.text = f"{self._setup.output_mb:g}"
            if not stop.text and -code in SENT_FROM_OUTSIDE and step not in retried:
                retried.add(step)
                return
            yield step, Record(stop=Stop(stop.kind, text=stop.text or _describe_exit(code)))


def _await_record(
    reader: frames.Reader, number: int, process: psutil.Process, seconds: float, most_threads: int
) -> Record | None:
    """The next record, or None for too many threads. A crash with no text is the process's end."""
    clock = Clock(process)
    try:
        while (payload := reader.take(number)) is None:
            try:
                reader.receive()
            except TimeoutError:
                pass
            except EOFError:
                # Killing it now would hide how it ends.
                if process.status() == psutil.STATUS_ZOMBIE:
                    return Record(stop=Stop(StopKind.CRASH))
                time.sleep(POLL_SECONDS / 10)
            if clock.charged() > seconds:
                return Record(stop=Stop(StopKind.TIMEOUT, text=f"{seconds:g}"))
            if clock.threads > most_threads:
                return None
        return _believable(decode(payload))
    except psutil.NoSuchProcess:
        # Where an ended process leaves no trace, its last records may still be unread.
        with contextlib.suppress(EOFError, TimeoutError, ValueError):
            return _believable(decode(reader.wait_for(number)))
        return Record(stop=Stop(StopKind.CRASH))
    except ValueError:
        return Record(stop=Stop(StopKind.CRASH, text=_("its results were garbled or too large")))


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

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
from autograder.kit.judge import FATAL
from autograder.kit.records import Record, Stop, decode
from autograder.kit.spec import TestSpec
from autograder.running import frames
from autograder.running.child import CHANNEL_CLOSED, OUT_OF_MEMORY, Job
from autograder.running.clock import POLL_SECONDS, Clock
from autograder.running.launchers import Launcher
from autograder.running.setup import Setup

MOST_THREADS = 64
# An import may bring in parts of torch that are not loaded yet.
IMPORT_ALLOWANCE = 2
# SIGHUP, SIGKILL and SIGTERM: an administrator's doing, or a machine short of memory.
SENT_FROM_OUTSIDE = (1, 9, 15)


@dataclass
class Run:
    records: dict[str, Record] = field(default_factory=dict)
    # Exercises that shared their process with an earlier one, which may have spoilt it.
    not_first: set[str] = field(default_factory=set)


class Supervisor:
    def __init__(self, setup: Setup, launcher: Launcher) -> None:
        self._setup, self._launcher = setup, launcher

    def check(self) -> None:
        """Raises GraderFault unless a process can be started and confined."""
        list(self._in_one_process(Job({}, "", []), (), set()))

    def run(self, sources: Mapping[str, bytes], seed: str, tests: Sequence[TestSpec]) -> Run:
        homes, run = self._setup.homes, Run()
        exercise_of = {test.name: test.exercise for test in tests}
        pending = list(tests)
        retried: set[str] = set()
        while pending:
            steps = list(dict.fromkeys(s for t in pending for s in (homes[t.exercise], t.name)))
            first = pending[0].exercise
            shared = {step for step in steps[1:] if exercise_of.get(step) != first}
            for step, record in self._in_one_process(Job(sources, seed, steps), shared, retried):
                if record.stop and record.stop.kind in FATAL:
                    if step not in exercise_of:
                        record.stop.error, record.stop.file = "import", step
                    lost = [
                        test
                        for test in pending
                        if exercise_of.get(step) == test.exercise or step == homes[test.exercise]
                    ]
                    ended = {test.name: record for test in lost if test.name not in run.records}
                    run.records.update(ended)
                elif step in exercise_of:
                    run.records[step] = record
            done = {test.exercise for test in pending if test.name in run.records}
            run.not_first |= done - {first}
            pending = [test for test in pending if test.name not in run.records]
        return run

    def _in_one_process(
        self, job: Job, shared: Container[str], retried: set[str]
    ) -> Iterator[tuple[str, Record]]:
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
                frames.send(channel, 0, pickle.dumps(job))
            except (EOFError, OSError, psutil.Error) as error:
                raise GraderFault(f"a process for student code did not start: {error!r}") from None
            channel.settimeout(POLL_SECONDS)
            for number, step in enumerate(job.steps, 1):
                allowance = IMPORT_ALLOWANCE if step in self._setup.files else 1
                most_threads = own_threads + (0 if step in shared else MOST_THREADS)
                seconds = self._setup.seconds * allowance
                record = _await_record(reader, number, process, seconds, most_threads)
                if record is None:
                    if step in shared:
                        return  # An earlier exercise's thread would use up this one's time.
                    text = _("more than {count} threads").format(count=MOST_THREADS)
                    record = Record(stop=Stop("crash", text=text))
                if record.stop and record.stop.kind in FATAL:
                    fatal = step, record.stop
                    break
                yield step, record
        finally:
            code = self._launcher.stop()
            channel.close()
        if fatal:
            step, stop = fatal
            if stop.kind == "output":
                stop.text = f"{self._setup.output_mb:g}"
            if not stop.text and -code in SENT_FROM_OUTSIDE and step not in retried:
                retried.add(step)
                return
            yield step, Record(stop=Stop(stop.kind, text=stop.text or _describe_exit(code)))


def _await_record(
    reader: frames.Reader, number: int, process: psutil.Process, seconds: float, most_threads: int
) -> Record | None:
    """None if the process has too many threads. A crash without a text is the process's end."""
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
                    return Record(stop=Stop("crash"))
                time.sleep(POLL_SECONDS / 10)
            if clock.charged() > seconds:
                return Record(stop=Stop("timeout", text=f"{seconds:g}"))
            if clock.threads > most_threads:
                return None
        return _believable(decode(payload))
    except psutil.NoSuchProcess:
        # Where an ended process leaves no trace, its last records may still be unread.
        with contextlib.suppress(EOFError, TimeoutError, ValueError):
            return _believable(decode(reader.wait_for(number)))
        return Record(stop=Stop("crash"))
    except ValueError:
        return Record(stop=Stop("crash", text=_("its results were garbled or too large")))


def _believable(record: Record) -> Record:
    """The text of a fatal stop is shown even from a secret run, so a child may not write one."""
    if record.stop and record.stop.kind in ("timeout", "crash"):
        raise ValueError("only the supervisor says that")
    if record.banned and record.banned.kind != "not_allowed":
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

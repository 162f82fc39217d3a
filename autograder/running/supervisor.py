"""Takes one submission through its tests, starting a new process after each one that dies."""

import contextlib
import pickle
import signal
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import psutil

from autograder.errors import GraderFault
from autograder.kit.judge import FATAL
from autograder.kit.records import Record, Stop, decode
from autograder.kit.spec import TestSpec
from autograder.running import frames
from autograder.running.child import Job
from autograder.running.launchers import Launcher
from autograder.running.setup import Setup

POLL_SECONDS = 0.05
MOST_THREADS = 64
# An import may bring in parts of torch that are not loaded yet.
IMPORT_ALLOWANCE = 2
MOST_NUMBERS = 16 * 2**20
NOT_CHARGED = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) if sys.platform == "linux" else ()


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
        list(self._in_one_process(Job({}, "", [])))

    def run(self, sources: Mapping[str, bytes], seed: str, tests: Sequence[TestSpec]) -> Run:
        homes, run = self._setup.homes, Run()
        exercise_of = {test.name: test.exercise for test in tests}
        pending = list(tests)
        while pending:
            steps = list(dict.fromkeys(s for t in pending for s in (homes[t.exercise], t.name)))
            first = pending[0].exercise
            for step, record in self._in_one_process(Job(sources, seed, steps)):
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

    def _in_one_process(self, job: Job) -> Iterator[tuple[str, Record]]:
        """Each step's record, up to and including the first that ends the process."""
        channel, pid = self._launcher.start()
        fatal = None
        try:
            reader = frames.Reader(channel)
            try:
                # No student code has run yet, so this much can be believed.
                if refusal := reader.wait_for(0):
                    raise GraderFault(refusal.decode())
                frames.send(channel, 0, pickle.dumps(job))
            except (EOFError, OSError) as error:
                raise GraderFault(f"a process for student code did not start: {error!r}") from None
            channel.settimeout(POLL_SECONDS)
            numbers = 0
            for number, step in enumerate(job.steps, 1):
                allowance = IMPORT_ALLOWANCE if step in self._setup.files else 1
                record = _await_record(reader, number, pid, self._setup.seconds * allowance)
                numbers += sum(1 + (e.values is not None and e.values.size) for e in record.entries)
                if numbers > MOST_NUMBERS:
                    record = Record(stop=Stop("crash", text="oversized results"))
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
            yield step, Record(stop=Stop(stop.kind, text=stop.text or _describe_exit(code)))


def _await_record(reader: frames.Reader, number: int, pid: int, seconds: float) -> Record:
    clock = _Clock(pid)
    try:
        while (payload := reader.take(number)) is None:
            with contextlib.suppress(TimeoutError):
                reader.receive()
            if clock.charged() > seconds:
                return Record(stop=Stop("timeout", text=f"{seconds:g}"))
            if clock.threads > MOST_THREADS:
                return Record(stop=Stop("crash", text=f"more than {MOST_THREADS} threads"))
        record = decode(payload)
        if record.stop and record.stop.kind in ("timeout", "crash"):
            raise ValueError("only the supervisor says that")
        return record
    except (EOFError, psutil.NoSuchProcess):
        return Record(stop=Stop("crash"))
    except ValueError:
        return Record(stop=Stop("crash", text="malformed or oversized record"))


class _Clock:
    """Counts the time that a process spends running or asleep, but not waiting for a core."""

    def __init__(self, pid: int) -> None:
        self.threads = 1
        self._pid, self._read_at = pid, time.monotonic()
        self._cpu: float | None = None
        self._charged = 0.0

    def charged(self) -> float:
        now = time.monotonic()
        if now - self._read_at >= POLL_SECONDS:
            process = psutil.Process(self._pid)
            with process.oneshot():
                cpu, self.threads = sum(process.cpu_times()[:2]), process.num_threads()
                asleep = process.status() not in NOT_CHARGED
            # Capped, since it may be the grader that was held up.
            waited = min(now - self._read_at, 2 * POLL_SECONDS) if asleep else 0.0
            self._charged += max(waited, 0.0 if self._cpu is None else cpu - self._cpu)
            self._cpu, self._read_at = cpu, now
        return self._charged


def _describe_exit(code: int) -> str:
    return signal.strsignal(-code) or f"signal {-code}" if code < 0 else f"exit code {code}"

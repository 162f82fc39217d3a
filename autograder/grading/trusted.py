"""Runs the course's own code in this process: the reference, its edits and the alternatives."""

import contextlib
import signal
import threading
from collections.abc import Iterator, Mapping
from types import FrameType

from autograder.course.bundle import Bundle
from autograder.kit.recording.cases import Case, run_case
from autograder.kit.recording.output import quietly
from autograder.kit.recording.places import Unavailable, can_break_off
from autograder.kit.recording.program import Program
from autograder.kit.records import Record, Stop
from autograder.kit.statuses import StopKind
from autograder.sandbox.clock import POLL_SECONDS


def program_of(bundle: Bundle, sources: Mapping[str, str]) -> Program:
    encoded = {file: text.encode() for file, text in sources.items()}
    return Program(encoded, bundle.spec.outline, bundle.room if bundle.spec.disk_mb else None)


class TrustedRun:
    """One program's tests under the time limit. As for a student, a hang costs one limit."""

    def __init__(self, program: Program, seed: str, seconds: float) -> None:
        self._program, self._seed, self._seconds = program, seed, seconds
        self._timed_out: dict[str, Record] = {}

    def record(self, case: Case, banned: tuple[str, ...] = ()) -> Record:
        if case.spec.exercise in self._timed_out:
            return self._timed_out[case.spec.exercise]
        with quietly(), _time_limit(self._seconds):
            record = run_case(case, self._program, self._seed, banned)
        if record.stop and record.stop.kind == StopKind.TIMEOUT and not case.spec.edge:
            self._timed_out[case.spec.exercise] = record
        return record


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Breaks off code that runs or sleeps for this long. Waiting for a core does not count."""
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    charged, before = 0.0, _usage()

    def tick(number: int, frame: FrameType | None) -> None:
        nonlocal charged, before
        now = _usage()
        cpu, sleeps, before = now[0] - before[0], now[1] - before[1], now
        if can_break_off(frame):
            charged += max(cpu, POLL_SECONDS if sleeps else 0)
            if charged > seconds:
                raise Unavailable(Stop(StopKind.TIMEOUT, text=f"{seconds:g}"))

    handler = signal.signal(signal.SIGALRM, tick)
    timer = signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS, POLL_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


def _usage() -> tuple[float, int]:
    """This process's CPU time, and how often it has gone to sleep of its own accord."""
    import resource  # Windows lacks it, as it lacks the timer.

    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime, usage.ru_nvcsw

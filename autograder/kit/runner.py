"""Runs the tests in a second process, which keeps torch loaded and is replaced if it is lost.

It never forks, so it takes the same path on Windows, macOS and Linux.
"""

import multiprocessing
import signal
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from pathlib import Path

from . import startup
from .console import Line
from .i18n import _

# How long the worker gets to break off the student's code by itself.
GRACE_SECONDS = 2


@dataclass(frozen=True)
class Job:
    number: int
    sources: Mapping[str, bytes]
    # The files whose exercises are tested and shown.
    files: Sequence[str]
    seed: str
    # By Step.name, what cost an earlier worker its life: a Stop's kind and text.
    fatal: Mapping[str, tuple[str, str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    """The worker has begun a test of the exercise, or the import of the file, of this name."""

    job: int
    name: str
    seconds: float


@dataclass(frozen=True)
class Report:
    job: int
    score: float
    first_to_fix: list[Line]
    points: list[Line]


class Unable(Exception):
    """No test can run. The text says what to do."""


class Runner:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._job = Job(0, {}, (), "")
        self._job_time = self._step_time = time.monotonic()
        self._step: Step | None = None
        self._start_worker()

    def begin(self, sources: Mapping[str, bytes], files: Sequence[str], seed: str) -> None:
        """In place of the run that is under way, if any."""
        self._send(Job(self._job.number + 1, sources, files, seed))

    def poll(self, seconds: float) -> Report | None:
        """The report of the latest run, if it comes within this time."""
        end = time.monotonic() + seconds
        try:
            while (left := end - time.monotonic()) > 0 and self._news.poll(left):
                news = self._news.recv()
                if isinstance(news, Unable):
                    raise news
                self._is_up, self._step_time = True, time.monotonic()
                self._step = news if isinstance(news, Step) else None
                if isinstance(news, Report) and news.job == self._job.number:
                    return news
        except (EOFError, OSError):
            self._worker.join(GRACE_SECONDS)
            text = _("exit code {code}").format(code=self._worker.exitcode)
            if not self._is_up or (self._step and self._step.name in self._job.fatal):
                advice = _("The tests could not be run ({text}). Run pytest to see why.")
                raise Unable(advice.format(text=text)) from None
            self._replace_worker("crash", text)
        if step := self._step:
            is_wanted = step.job == self._job.number
            deadline = self._step_time + step.seconds if is_wanted else self._job_time
            if time.monotonic() > deadline + GRACE_SECONDS:
                self._replace_worker("timeout", f"{step.seconds:g}")
        return None

    def slow_step(self) -> Step | None:
        """The step of the latest run that is under way, once it has taken a while."""
        is_slow = time.monotonic() > self._step_time + GRACE_SECONDS
        return self._step if is_slow and self._step and self._step.job == self._job.number else None

    def close(self) -> None:
        self._worker.kill()
        self._worker.join()
        self._sender.shutdown()
        self._jobs.close()
        self._news.close()

    def _start_worker(self) -> None:
        context = multiprocessing.get_context("spawn")
        jobs, self._jobs = context.Pipe(duplex=False)
        self._news, news = context.Pipe(duplex=False)
        self._worker = context.Process(target=_work, args=(self._folder, jobs, news), daemon=True)
        self._worker.start()
        jobs.close()
        news.close()
        self._sender = ThreadPoolExecutor(max_workers=1)
        self._is_up, self._step = False, None

    def _replace_worker(self, kind: str, text: str) -> None:
        job, step = self._job, self._step
        if step and step.job == job.number:
            job = replace(job, fatal={**job.fatal, step.name: (kind, text)})
        self.close()
        self._start_worker()
        self._send(job)

    def _send(self, job: Job) -> None:
        self._job, self._job_time = job, time.monotonic()
        # A worker that is stuck reads nothing, and a full pipe would hold up this process too.
        self._sender.submit(self._jobs.send, job)


def _work(folder: Path, jobs: Connection, news: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the first process.
    startup.start(folder)
    if problem := startup.package_problem():
        news.send(Unable(problem))
        return
    from .worker import Worker

    Worker(folder, jobs, news).serve()

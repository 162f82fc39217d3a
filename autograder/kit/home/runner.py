"""Runs the tests in a second process, which keeps torch loaded and is replaced if it is lost.

It never forks, so it takes the same path on Windows, macOS and Linux.
"""

import multiprocessing
import signal
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from multiprocessing.connection import Connection
from pathlib import Path

from .. import startup
from ..i18n import _
from ..statuses import StopKind
from .protocol import RunReport, RunRequest, StepBegun, Unable

# How long the worker gets to break off the student's code by itself.
GRACE_SECONDS = 2


class Runner:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._request = RunRequest(0, {}, (), "")
        self._request_time = self._step_time = time.monotonic()
        self._step: StepBegun | None = None
        self._start_worker()

    def begin(self, sources: Mapping[str, bytes], files: Sequence[str], seed: str) -> None:
        """Start a run, in place of any that is under way."""
        self._send(RunRequest(self._request.number + 1, sources, files, seed))

    def poll(self, seconds: float) -> RunReport | None:
        """The next report of the latest run, if it comes within this time."""
        end = time.monotonic() + seconds
        try:
            while (left := end - time.monotonic()) > 0 and self._news.poll(left):
                news = self._news.recv()
                if isinstance(news, Unable):
                    raise news
                self._is_up, self._step_time = True, time.monotonic()
                self._step = news if isinstance(news, StepBegun) else None
                if isinstance(news, RunReport) and news.request == self._request.number:
                    return news
        except (EOFError, OSError):
            self._worker.join(GRACE_SECONDS)
            text = _("exit code {code}").format(code=self._worker.exitcode)
            if not self._is_up or (self._step and self._step.key in self._request.fatal):
                advice = _("The tests could not be run ({text}). Run pytest to see why.")
                raise Unable(advice.format(text=text)) from None
            self._replace_worker(StopKind.CRASH, text)
        if step := self._step:
            is_wanted = step.request == self._request.number
            deadline = self._step_time + step.seconds if is_wanted else self._request_time
            if time.monotonic() > deadline + GRACE_SECONDS:
                self._replace_worker(StopKind.TIMEOUT, f"{step.seconds:g}")
        return None

    def last_report(
        self, sources: Mapping[str, bytes], files: Sequence[str], seed: str
    ) -> RunReport:
        self.begin(sources, files, seed)
        while not (report := self.poll(0.2)) or report.is_searching:
            pass
        return report

    def slow_step(self) -> StepBegun | None:
        """The step of the latest run that is under way, once it has taken a while."""
        is_slow = time.monotonic() > self._step_time + GRACE_SECONDS
        return (
            self._step
            if is_slow and self._step and self._step.request == self._request.number
            else None
        )

    def close(self) -> None:
        self._worker.kill()
        self._worker.join()
        self._sender.shutdown()
        self._requests.close()
        self._news.close()
        self._top.cleanup()

    def _start_worker(self) -> None:
        context = multiprocessing.get_context("spawn")
        requests, self._requests = context.Pipe(duplex=False)
        self._news, news = context.Pipe(duplex=False)
        # A worker that is killed cannot tidy up after itself.
        self._top = tempfile.TemporaryDirectory(prefix="autograder-", ignore_cleanup_errors=True)
        arguments = self._folder, Path(self._top.name).resolve(), requests, news
        self._worker = context.Process(target=_work, args=arguments, daemon=True)
        self._worker.start()
        requests.close()
        news.close()
        self._sender = ThreadPoolExecutor(max_workers=1)
        self._is_up, self._step = False, None

    def _replace_worker(self, kind: StopKind, text: str) -> None:
        request, step = self._request, self._step
        if step and step.request == request.number:
            request = replace(request, fatal={**request.fatal, step.key: (kind, text)})
        self.close()
        self._start_worker()
        self._send(request)

    def _send(self, request: RunRequest) -> None:
        self._request, self._request_time = request, time.monotonic()
        # A worker that is stuck reads nothing, and a full pipe would hold up this process too.
        self._sender.submit(self._requests.send, request)


def _work(folder: Path, top: Path, requests: Connection, news: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the first process.
    if problem := startup.package_problem(startup.start(folder)["libraries"]):
        news.send(Unable(problem))
        return
    from .worker import Worker  # It imports NumPy.

    Worker(folder, top, requests, news).serve()

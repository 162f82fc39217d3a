"""The process behind `check.py watch` and `submit`: collects the tests once, runs them often."""

import _thread
import contextlib
import gc
import io
import os
import queue
import signal
import threading
import time
import warnings
from multiprocessing.connection import Connection
from pathlib import Path
from types import FrameType

import pytest
import torch

from .. import startup
from ..recording import collection
from ..recording.cases import Case, case_of
from ..recording.program import can_break_off
from ..records import Stop
from ..release import open_release
from ..spec import TestSpec
from . import summary, timer
from .protocol import RunReport, RunRequest, StepBegun
from .workbench import Workbench

KEPT_LETTERS = 4000


class Superseded(BaseException):
    """A newer request is waiting."""


class Worker:
    def __init__(self, folder: Path, requests: Connection, news: Connection) -> None:
        self._folder, self._requests, self._news = folder, requests, news
        self._waiting: queue.SimpleQueue[RunRequest] = queue.SimpleQueue()
        self._deadline = float("inf")
        self._release = open_release(folder)
        startup.speak(self._release.spec.catalogue)
        self._cases: dict[str, Case] = {}

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._break_off)
        threading.Thread(target=self._listen, daemon=True).start()
        self._collect()
        # As in grading.
        warnings.simplefilter("ignore")
        os.environ["PYTHONBREAKPOINT"] = "0"
        torch.set_num_threads(1)  # The tensors are too small to gain from more.
        gc.freeze()  # Or now and then a run would wait for a pass over all of torch's objects.
        while True:
            request = self._waiting.get()
            with contextlib.suppress(Superseded):
                self._news.send(self._run(request))
            self._deadline = float("inf")

    def _collect(self) -> None:
        os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="")
        options = ["--collect-only", "--noconftest", "--capture=no", "-p", "no:cacheprovider"]
        with contextlib.redirect_stdout(io.StringIO()):
            pytest.main([*options, str(self._folder / "tests")], plugins=[collection, self])

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if case := case_of(item):
            self._cases[case.spec.name] = case

    def _run(self, request: RunRequest) -> RunReport:
        bench = Workbench(self._folder, self._release, request.seed, request.sources)
        bench.cases, bench.is_interactive = self._cases, False
        homes, printed = bench.spec.homes, {}
        for exercise, file in homes.items():
            if fatal := request.fatal.get(file) or request.fatal.get(exercise):
                error = "import" if file in request.fatal else ""
                bench.give_up(exercise, Stop(fatal[0], error, fatal[1], file=file))

        def announce(name: str) -> None:
            if not self._waiting.empty():
                raise Superseded
            self._deadline = time.monotonic() + bench.seconds
            self._news.send(StepBegun(request.number, name, bench.seconds))

        def run(test: TestSpec) -> None:
            tail, file = _Tail(), homes[test.exercise]
            with contextlib.redirect_stdout(tail), contextlib.redirect_stderr(tail):
                if file not in request.fatal:
                    announce(file)
                    bench.program.load(file)
                announce(test.exercise)
                bench.run(self._cases[test.name])
            printed[test.name] = tail.text

        wanted = [exercise for exercise, file in homes.items() if file in request.files]
        for test in bench.remaining(wanted, on_gpu=torch.cuda.is_available()):
            run(test)
        first = bench.first_to_fix()
        advice = list(summary.first_thing_to_fix(first, printed)) if first else []
        points = list(summary.points(bench, wanted))
        return RunReport(request.number, summary.total(bench, wanted), advice, points)

    def _listen(self) -> None:
        while True:
            try:
                if self._requests.poll(0.05):
                    self._waiting.put(self._requests.recv())
            except (EOFError, OSError):
                os._exit(0)  # The first process is gone, and this one may be in an endless loop.
            if not self._waiting.empty() or time.monotonic() > self._deadline:
                _thread.interrupt_main()

    def _break_off(self, number: int, frame: FrameType | None) -> None:
        if can_break_off(frame):
            if not self._waiting.empty():
                raise Superseded
            if time.monotonic() > self._deadline:
                raise timer.Failed


class _Tail(io.TextIOBase):
    """Keeps the end of what is printed, so that a loop of prints fills no memory."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text)[-KEPT_LETTERS:]
        return len(text)

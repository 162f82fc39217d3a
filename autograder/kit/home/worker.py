"""The process behind `check.py watch` and `submit`: collects the tests once, runs them often."""

import _thread
import contextlib
import gc
import io
import os
import queue
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from types import FrameType

import pytest

from .. import startup
from ..explaining.messages import joined
from ..explaining.pointers import repair
from ..i18n import _
from ..recording import collection
from ..recording.cases import Case, case_of
from ..recording.output import Drain
from ..recording.places import can_break_off
from ..recording.tensors import has_cuda, use_one_thread
from ..records import Stop
from ..release import open_release
from ..spec import PLAIN, AssignmentSpec
from . import searching, summary, timer
from .interfaces import InTerminal
from .protocol import RunReport, RunRequest, StepBegun, StepKey, Unable
from .refusals import peak_memory_mb, refuse_as_grading_does
from .unchanged import Passes
from .workbench import Workbench, cases_of_plain_tests, room_for

SIGN_OF_LIFE_SECONDS = 0.5


class Superseded(BaseException):
    """A newer request is waiting."""


class Worker:
    def __init__(self, folder: Path, top: Path, requests: Connection, news: Connection) -> None:
        """`top` is an empty folder of its own."""
        self._folder, self._requests, self._news = folder, requests, news
        self._waiting: queue.SimpleQueue[RunRequest] = queue.SimpleQueue()
        self._deadline = float("inf")
        self._release = open_release(folder)
        startup.speak(self._release.spec.catalogue)
        self._cases: dict[str, Case] = {}
        self._drain = Drain(self._release.spec.output_mb)
        self._passes = Passes()
        self._room = room_for(folder, self._release.spec, top)

    def serve(self) -> None:
        signal.signal(signal.SIGINT, self._break_off)
        threading.Thread(target=self._listen, daemon=True).start()
        self._collect()
        # As in grading.
        warnings.simplefilter("ignore")
        os.environ["PYTHONBREAKPOINT"] = "0"
        refuse_as_grading_does(self._room)
        use_one_thread()
        gc.freeze()  # Or now and then a run would wait for a pass over all of torch's objects.
        while True:
            request = self._waiting.get()
            with contextlib.suppress(Superseded):
                for report in self._run(request):
                    self._news.send(report)
            self._deadline = float("inf")

    def _collect(self) -> None:
        os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="")
        options = ["--collect-only", "--noconftest", "--capture=no", "-p", "no:cacheprovider"]
        options.append(f"--ignore={self._folder / 'tests' / PLAIN}")
        self._cases |= cases_of_plain_tests(self._folder, self._release, self._room)
        with contextlib.redirect_stdout(io.StringIO()):
            pytest.main([*options, str(self._folder / "tests")], plugins=[collection, self])

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if case := case_of(item):
            self._cases[case.spec.name] = case

    def _run(self, request: RunRequest) -> Iterator[RunReport]:
        """Pass or fail comes at once, and then a report for each exercise that is searched."""
        bench = Workbench(self._folder, self._release, request.seed, self._room, request.sources)
        bench.cases, bench.is_interactive = self._cases, False
        spec, printed, excesses = bench.spec, {}, {}
        for key, (kind, text) in request.fatal.items():
            bench.give_up(key, Stop(kind, text=text))

        def begin(key: StepKey, name: str) -> None:
            if not self._waiting.empty():
                raise Superseded
            self._drain = Drain(spec.output_mb)
            sys.stdout = sys.stderr = self._drain.stream
            self._deadline = time.monotonic() + bench.seconds
            self._news.send(StepBegun(request.number, key, name, bench.seconds))

        bench.begin = begin
        wanted = [exercise for exercise, file in spec.homes.items() if file in request.files]
        self._passes.restore(bench, wanted)
        for test in bench.remaining(wanted, on_gpu=has_cuda()):
            with contextlib.redirect_stdout(sys.stdout), contextlib.redirect_stderr(sys.stderr):
                bench.load(test.exercise)
                before = time.monotonic(), peak_memory_mb()
                record = bench.run(self._cases[test.name])
            printed[test.name] = self._drain.text
            if not record.stop and (excess := _excess(spec, test.exercise, *before)):
                excesses[test.exercise] = excess
        self._deadline = float("inf")
        if mismatch := bench.mismatch(map(bench.verdict, wanted)):
            self._news.send(Unable(mismatch))
            return
        self._passes.keep(bench, [name for name in wanted if name not in excesses])
        for name in [n for n in searching.to_search(bench) if f"search {n}" not in request.fatal]:
            yield _report(request, bench, wanted, printed, excesses, is_searching=True)
            self._search(request, bench, name)
        yield _report(request, bench, wanted, printed, excesses, is_searching=False)

    def _search(self, request: RunRequest, bench: Workbench, exercise: str) -> None:
        told = float("-inf")

        def check_in() -> None:
            nonlocal told
            if not self._waiting.empty():
                raise Superseded
            if time.monotonic() > told + SIGN_OF_LIFE_SECONDS:
                told = time.monotonic()
                self._news.send(
                    StepBegun(request.number, f"search {exercise}", exercise, bench.seconds)
                )

        searching.search(bench, exercise, check_in)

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


def _report(
    request: RunRequest,
    bench: Workbench,
    wanted: Sequence[str],
    printed: Mapping[str, str],
    excesses: Mapping[str, str],
    is_searching: bool,
) -> RunReport:
    first = bench.first_to_fix()
    located = bench.located.items() if bench.spec.reveals_repairs else ()
    return RunReport(
        request=request.number,
        standings={name: summary.standing(bench.verdict(name), printed) for name in wanted},
        score=summary.total(bench, wanted),
        may_be_more=summary.may_be_more(bench, wanted),
        first_to_fix=[*summary.first_thing_to_fix(first, printed, InTerminal())] if first else [],
        points=list(summary.points(bench, wanted)),
        warnings=list(excesses.values()),
        is_searching=is_searching,
        repairs={name: joined(repair(v.location)) for name, v in located if v.location},
    )


def _excess(spec: AssignmentSpec, exercise: str, began: float, memory_before: float) -> str:
    """A warning if the test that has just ended took more than grading allows."""
    if time.monotonic() - began > spec.seconds:
        text = _("{exercise} is slow here. Grading stops a test after {limit} seconds.")
        return text.format(exercise=exercise, limit=f"{spec.seconds:g}")
    if peak_memory_mb() - memory_before > spec.memory_mb:
        text = _("{exercise} uses more than the {limit} MB of memory that grading allows.")
        return text.format(exercise=exercise, limit=spec.memory_mb)
    return ""

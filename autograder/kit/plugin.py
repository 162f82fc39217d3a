"""The pytest plugin that students run: judges each test at once, and ends with a summary."""

import contextlib
import os
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any, NoReturn

import pytest

from . import startup
from .explaining.messages import conclusion, explain, finding, joined
from .home import timer
from .home.closing import Closing
from .home.console import Line, fitted
from .home.hints import no_such_exercise
from .home.plain_items import PlainFile, PlainItem
from .home.workbench import Workbench, cases_of_plain_tests, room_for
from .i18n import _
from .judging.compare import first_difference
from .plan import Plan, plan_around
from .recording import collection
from .recording.cases import Case, case_of, run_case
from .recording.tensors import has_cuda
from .records import Entry, Record
from .release import open_release
from .spec import PLAIN
from .startup import RECORDS_PATH, SPEC_PATH
from .statuses import Status

NOT_STARTED = "not started"


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("course")
    group.addoption(
        "--exercise", action="append", default=[], help="run only this exercise's tests"
    )
    group.addoption("--seed", type=int, default=1, help="which set of inputs to use: 1 or 2")
    group.addoption("--notebook", action="store_true", help="word the summary for a notebook")


def pytest_configure(config: pytest.Config) -> None:
    for plugin in (collection, timer):
        config.pluginmanager.register(plugin)
    config.pluginmanager.register(HomeRun(config), "home-run")


class HomeRun:
    def __init__(self, config: pytest.Config) -> None:
        self.benches: dict[Path, Workbench] = {}
        self._config = config
        self._cases: dict[str, tuple[Workbench, Case]] = {}
        self._wanted: list[str] = list(config.getoption("exercise"))
        # The plain tests that the command line names, by the start of their paths and names.
        self._wanted_plain: list[re.Pattern[str]] = []
        self._speaking: Workbench | None = None
        self._printed: dict[str, str] = {}
        self._not_started: set[str] = set()
        # Failures that the points do not show, such as on a real GPU. pytest prints those itself.
        self._uncounted: set[str] = set()
        self._gpu_skips = 0
        self._was_interrupted = False

    def pytest_sessionstart(self) -> None:
        """`pytest attention.py` and `pytest softmax` mean the tests of that file or exercise."""
        for index, argument in enumerate(self._config.args):
            path = Path(os.path.abspath(argument))  # noqa: PTH100 (pytest keeps links as they are)
            for plain in filter(_is_plain_folder, (path, *path.parents)):
                self._wanted_plain.append(re.compile(rf"{re.escape(str(path))}($|[:/\\[])"))
                self._config.args[index] = str(plain.parent.parent / SPEC_PATH)
            plan = _plan_around(path.parent)
            lessons = plan.lessons if plan and plan.top == path.parent else []
            named = (each.folder for each in lessons if path.name in (each.name, each.file))
            if ((folder := path.parent / next(named, "")) / RECORDS_PATH).is_file():
                homes = self._bench(folder).spec.homes
                if exercises := [name for name in homes if path.name in (name, homes[name])]:
                    self._wanted += exercises
                    self._config.args[index] = str(folder / "tests")

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return _is_plain_folder(collection_path) or None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> PlainFile | None:
        if not file_path.as_posix().endswith(f"/{SPEC_PATH}"):
            return None
        if not startup.read_spec(folder := file_path.parent.parent).get("has_plain_tests"):
            return None
        tests = [test for test in self._bench(folder).release.tests if test.is_plain]
        options: dict[str, Any] = {"tests": tests, "run": self._run, "folder": folder}
        return PlainFile.from_parent(parent, path=file_path, **options)

    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        for item in list(items):
            if isinstance(item, PlainItem):
                bench = self._bench(item.folder)
                self._cases[item.nodeid] = bench, bench.cases[item.test.name]
            elif case := case_of(item):
                bench = self._bench(item.path.parent.parent)
                if case.spec.exercise in bench.spec.dropped:
                    items.remove(item)
                    continue
                bench.cases[case.spec.name] = case
                self._cases[item.nodeid] = bench, case
        for bench in self.benches.values():
            _collect_the_rest(bench, session)
        self._select(items)
        for item in items:
            if item.nodeid in self._cases:
                bench, case = self._cases[item.nodeid]
                if (seconds := self._config.getoption("timeout", 0)) is None:
                    item.add_marker(pytest.mark.timeout(bench.seconds))
                else:
                    bench.seconds = seconds
                if case.spec.gpu and not has_cuda():
                    item.add_marker(pytest.mark.skip(reason=_("no CUDA device on this machine")))

    def _bench(self, folder: Path) -> Workbench:
        if folder not in self.benches:
            try:
                release = open_release(folder)
            except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
                raise pytest.UsageError(startup.damaged(folder)) from None
            startup.speak(release.spec.catalogue)
            number = self._config.getoption("seed")
            if not 1 <= number <= len(release.seeds):
                text = _("--seed goes from 1 to {last}.")
                raise pytest.UsageError(text.format(last=len(release.seeds)))
            seed, room = release.seeds[number - 1], room_for(folder, release.spec)
            self.benches[folder] = Workbench(folder, release, seed, room)
            self.benches[folder].cases |= cases_of_plain_tests(folder, release, room)
        return self.benches[folder]

    def _select(self, items: list[pytest.Item]) -> None:
        names = [name for bench in self.benches.values() for name in bench.spec.exercises]
        wanted = self._wanted
        for name in wanted:
            if names and name not in names:
                raise pytest.UsageError(no_such_exercise(name, names))

        def exercise(item: pytest.Item) -> str:
            return self._cases[item.nodeid][1].spec.exercise if item.nodeid in self._cases else ""

        def is_wanted(item: pytest.Item) -> bool:
            if self._wanted_plain and isinstance(item, PlainItem):
                whole = f"{item.path}::{item.name}"
                if not any(start.match(whole) for start in self._wanted_plain):
                    return False
            return not wanted or exercise(item) in wanted

        self._config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
        items[:] = filter(is_wanted, items)
        # In the handout's order, so that `-x` stops at the first exercise to do; core tests first.
        items.sort(key=lambda item: item.get_closest_marker("edge") is not None)
        order = self._order()
        items.sort(key=lambda item: order.get(exercise(item), len(order)))

    def _order(self) -> dict[str, int]:
        """Each exercise's place on the student's path."""
        plans = filter(None, map(_plan_around, self.benches))
        names = [lesson.name for plan in plans for lesson in plan.lessons]
        names += [name for bench in self.benches.values() for name in bench.spec.exercises]
        return {name: place for place, name in enumerate(dict.fromkeys(names))}

    @pytest.hookimpl(tryfirst=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        __tracebackhide__ = True
        if pyfuncitem.nodeid not in self._cases:
            return None
        self._run(pyfuncitem)
        return True

    def _run(self, item: pytest.Item) -> None:
        __tracebackhide__ = True
        bench, case = self._cases[item.nodeid]
        self._speak_as(bench)
        if case.spec.name not in bench.known_tests:
            self._uncounted.add(item.nodeid)
            pytest.fail(_("This test has no recorded outputs: it was added or renamed."), False)
        bench.begin = lambda key, name: timer.restart(item)
        bench.run(case)
        alone = bench.verdict_of_one(case)
        if alone.status == Status.PASSED:
            return
        if alone.status == Status.NOT_STARTED:
            self._not_started.add(item.nodeid)
        if mismatch := bench.mismatch([alone]):
            pytest.fail(mismatch, pytrace=False)
        bench.complete(case.spec.exercise)
        message = joined(finding(alone) + conclusion(bench.verdict(case.spec.exercise)))
        if case.spec.gpu and not bench.spec.gpu_points:
            self._uncounted.add(item.nodeid)
            message = explain(alone)
        if self._config.getoption("usepdb") and alone.status in (Status.FAILED, Status.ERROR):
            _run_again_for_debugger(bench, case, alone.expected[case.spec.name], message)
        pytest.fail(message, pytrace=False)

    def _speak_as(self, bench: Workbench) -> None:
        """Switches to this assignment's texts. One run can cover several assignments."""
        if bench is not self._speaking:
            self._speaking = bench
            startup.speak(bench.spec.catalogue)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.nodeid in self._cases:
            case = self._cases[report.nodeid][1]
            self._gpu_skips += report.skipped and case.spec.gpu
            if report.when == "call":
                self._printed[case.spec.name] = report.capstdout

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> Any:
        if report.failed and report.when == "call" and report.nodeid in self._not_started:
            return NOT_STARTED, "-", ("NOT STARTED", {"yellow": True})
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None, Any, Any]:
        stats, option = terminalreporter.stats, self._config.option
        failed = stats.get("failed")
        if failed and option.verbose <= 0 and option.tbstyle == "auto":
            # One explanation in place of sixty. -v and --tb bring the others back.
            summarised = self._cases.keys() - self._uncounted
            stats["failed"] = [report for report in failed if report.nodeid not in summarised]
        try:
            return (yield)
        finally:
            if failed:
                stats["failed"] = failed
            for text, style in fitted(self._summary()):
                terminalreporter.write_line(text, **({style: True} if style else {}))

    def pytest_keyboard_interrupt(self) -> None:
        self._was_interrupted = True

    def _summary(self) -> Iterator[Line]:
        benches = [bench for bench in self.benches.values() if bench.records]
        if self._gpu_skips:
            text = _(
                "{count} gpu tests were skipped: no CUDA device on this machine. "
                "They also run on a simulated one."
            )
            yield text.format(count=self._gpu_skips), "light"
        in_notebook = self._config.getoption("notebook")
        closing = Closing(self._order(), self._printed, self._wanted if in_notebook else None)
        yield from closing.lines(benches, searches=not self._was_interrupted)


def _plan_around(folder: Path) -> Plan | None:
    try:
        return plan_around(folder)
    except SystemExit as damaged:  # pytest would report it as a fault of its own.
        raise pytest.UsageError(damaged.code) from None


def _is_plain_folder(path: Path) -> bool:
    return path.name == PLAIN and (path.parent.parent / SPEC_PATH).is_file()


def _collect_the_rest(bench: Workbench, session: pytest.Session) -> None:
    """Collects the tests that a path, a node id or --lf left out. Naming a mistake takes all."""

    def gather(node: pytest.Item | pytest.Collector) -> None:
        if isinstance(node, pytest.Collector):
            for child in node.collect():
                gather(child)
        elif case := case_of(node):
            bench.cases.setdefault(case.spec.name, case)

    for file in {name.partition("::")[0] for name in bench.known_tests - bench.cases.keys()}:
        # A test file that the student has broken or removed is pytest's to report, once it is run.
        with contextlib.suppress(Exception):
            gather(pytest.Module.from_parent(session, path=bench.folder / "tests" / file))


def _run_again_for_debugger(bench: Workbench, case: Case, expected: Record, message: str) -> None:
    """Raise where it goes wrong, so that --pdb opens in the student's code or in the test."""
    __tracebackhide__ = True

    def stop_if_wrong(entries: list[Entry]) -> None:
        __tracebackhide__ = True
        if first_difference(Record(entries), Record(expected.entries[: len(entries)])):
            pytest.fail(message, pytrace=False)

    def let_through(error: BaseException) -> NoReturn:
        __tracebackhide__ = True
        raise error

    run_case(case, bench.program, bench.seed, after_check=stop_if_wrong, on_error=let_through)

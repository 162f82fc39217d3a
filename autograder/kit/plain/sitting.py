"""One pytest session, whose tests have imported one implementation.

pytest has no public way to keep a session open and run its items in any order. What this takes of
its internals is the same from 8.0 to 9.2.
"""

import builtins
import contextlib
import functools
import importlib.metadata
import math
import os
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import pytest
from _pytest.assertion import rewrite
from _pytest.config import _prepareconfig
from _pytest.runner import runtestprotocol

from ..recording.output import Drain
from ..recording.program import Program
from ..recording.room import Room
from .cells import Cells, nose_modules
from .guards import SEE, Comparisons, watch_comparisons
from .shelving import DOCTEST, name_of

TEST_FILES = ("test*.py", "*_test.py", "*_tests.py")
# These keep state for the whole process, or write files.
PLUGINS_LEFT_OUT = """cacheprovider stepwise debugging faulthandler unraisableexception
    threadexception warnings junitxml pastebin""".split()


class Sitting:
    """Making one takes as long as many tests, and needs no program yet."""

    def __init__(self, room: Room, libraries: Sequence[str]) -> None:
        self._room, self._cells = room, Cells()
        self.program: Program | None = None
        # By name. A test's parameters are given by number, since their ids may be the student's.
        self.items: dict[str, pytest.Item] = {}
        # By file or class: why it could not be collected.
        self.uncollected: dict[str, BaseException] = {}
        self._temporary: Path | None = None
        (settings := room.top / "pytest.ini").write_text("[pytest]\n")
        arguments = [
            *("-c", str(settings), f"--rootdir={room.shelf}", f"--confcutdir={room.shelf}"),
            *("-qq", "--capture=no", "--color=no", "--noconftest", "--import-mode=importlib"),
            *(f"--basetemp={room.scratch / 'tmp'}", f"--doctest-glob=*{DOCTEST}"),
            *("-o", f"python_files={' '.join(TEST_FILES)}", str(room.shelf)),
            *(f"-pno:{plugin}" for plugin in PLUGINS_LEFT_OUT),
            *(f"-p{plugin}" for plugin in _plugins_of(tuple(libraries))),
        ]
        alone = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
        with mock.patch.dict(os.environ, alone), contextlib.redirect_stdout(Drain(math.inf).stream):
            config = _prepareconfig(arguments, [self, self._cells])
            config.option.usepdb = config.option.trace = False
            # A conftest.py may import the student's code, so it has had to wait.
            config.pluginmanager._noconftest = False
            outer = pytest.mark._config  # At home, the student's own pytest still needs it.
            config._do_configure()
            pytest.mark._config = outer
            self._session = pytest.Session.from_config(config)
            config.hook.pytest_sessionstart(session=self._session)
        # pytest has put the importer that rewrites `assert` first.
        self._importer: Any = sys.meta_path.pop(0)

    def collect(self, program: Program) -> None:
        """Call it in the program's scratch folder."""
        self.program = self._cells.program = program
        shelf = self._room.shelf
        files = [path.relative_to(shelf) for path in sorted(shelf.rglob("*.py"))]
        uses_any = any(b"ANY" in (shelf / file).read_bytes() for file in files)
        self.comparisons = Comparisons(str(shelf), uses_any)
        self._modules = nose_modules() | _modules_of(program)
        own = {part.removesuffix(".py") for file in files for part in (file.parts[0], file.name)}
        self._own_names = own | {name.partition(".")[0] for name in self._modules}
        self._foreign: set[str] = set()  # Looking at each module anew would double a test's time.
        self._search_path = [*dict.fromkeys(str(shelf / f.parent) for f in files), str(shelf)]
        self._search_path += sys.path
        self._working_folder = Path.cwd()
        with self._in_force():
            self._importer.mark_rewrite(*(own - sys.modules.keys()))
            items = self._session.perform_collect()
        numbers: Counter[str] = Counter()
        for item in items:
            assert isinstance(item, pytest.Item)
            numbers[name := name_of(item.nodeid)] += 1
            self.items[f"{name}[{numbers[name]}]" if hasattr(item, "callspec") else name] = item

    def namespaces(self) -> list[dict[str, Any]]:
        """Those of the tests' modules, which hold what they have imported."""
        shelf = str(self._room.shelf)
        found = map(vars, self._modules.values())
        return [names for names in found if str(names.get("__file__")).startswith(shelf)]

    def run(self, name: str, on_failure: Callable[[BaseException], None]) -> None:
        """`on_failure` is told at once of each exception, and of a skip."""
        item, self._on_failure, self.comparisons.wildcard = self.items[name], on_failure, ""
        if isinstance(item, pytest.DoctestItem) and self.program:
            item.dtest.globs.update(vars(self.program.load(name.partition("::")[0])))
        with self._in_force():
            # Fixtures of a wider scope last until a test comes that does not share them.
            self._session._setupstate.teardown_exact(item)
            item.ihook.pytest_runtest_protocol(item=item, nextitem=item.parent)
        if self._temporary:
            shutil.rmtree(self._temporary, ignore_errors=True)

    def close(self) -> None:
        with contextlib.suppress(Exception), self._in_force():
            self._session._setupstate.teardown_exact(None)

    @contextlib.contextmanager
    def _in_force(self) -> Iterator[None]:
        """Imports find this program and these tests. Afterwards the process is as it was."""

        def take_out() -> dict[str, ModuleType]:
            unsorted = sys.modules.keys() - self._foreign
            names = {name for name in unsorted if name.partition(".")[0] in self._own_names}
            self._foreign |= unsorted - names
            return {name: sys.modules.pop(name) for name in names}

        def rewrite_and_watch(tree: Any, *details: Any) -> None:
            rewrite_asserts(tree, *details)
            watch_comparisons(tree)

        others, search_path, rewrite_asserts = take_out(), sys.path, rewrite.rewrite_asserts
        sys.modules.update(self._modules)
        sys.path, rewrite.rewrite_asserts = self._search_path, rewrite_and_watch  # type: ignore[assignment]
        sys.meta_path.insert(0, self._importer)
        setattr(builtins, SEE, self.comparisons.see)
        outer, pytest.mark._config = pytest.mark._config, None  # Any mark is fine.
        try:
            with contextlib.suppress(OSError):  # A test may have removed it.
                os.chdir(self._working_folder)
            yield
        finally:
            pytest.mark._config = outer
            sys.meta_path.remove(self._importer)
            self._search_path, self._modules = sys.path, take_out()
            sys.path, rewrite.rewrite_asserts = search_path, rewrite_asserts
            sys.modules.update(others)
            with contextlib.suppress(OSError):
                self._working_folder = Path.cwd()

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: Any) -> bool:
        runtestprotocol(item, log=False, nextitem=nextitem)
        return True

    def pytest_runtest_makereport(self, item: Any, call: Any) -> pytest.TestReport:
        """pytest's own report spends many times a test's time on its traceback."""
        if call.excinfo:
            self._on_failure(call.excinfo.value)
        self._temporary = (getattr(item, "funcargs", None) or {}).get("tmp_path")
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, item.location, {}, outcome, None, call.when)

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, Any]:
        try:
            report = yield
        except (SystemExit, KeyboardInterrupt) as error:
            self.uncollected[collector.nodeid] = error
            return pytest.CollectReport(collector.nodeid, "failed", "", [])
        if not report.passed:
            self.uncollected[collector.nodeid] = report.call.excinfo.value
        return report


def _modules_of(program: Program) -> dict[str, ModuleType]:
    files = {file.removesuffix(".py"): program.load(file) for file in program.files}
    packages = program.outline.packages
    inside = {f"{package}.{name}": files[name] for package in packages for name in files}
    return files | dict.fromkeys(packages, program.package) | inside


@functools.cache
def _plugins_of(libraries: tuple[str, ...]) -> list[str]:
    """The pytest plugins that these modules bring."""
    if not any(library.startswith("pytest") for library in libraries):
        return []
    points = importlib.metadata.entry_points(group="pytest11")
    return [point.module for point in points if point.module.partition(".")[0] in libraries]

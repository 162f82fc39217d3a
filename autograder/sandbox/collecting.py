"""Has pytest collect an assignment's tests, once, for them to be run many times."""

import contextlib
import io
import shutil
import sys
from collections.abc import Container, Mapping
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.errors import UserError
from autograder.kit.recording import collection
from autograder.kit.recording.cases import Case, case_of
from autograder.kit.recording.room import write_files
from autograder.kit.spec import is_plain


class _Gatherer:
    def __init__(self) -> None:
        self.cases: list[Case] = []
        self.problems: dict[str, None] = {}

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            title = item.nodeid.partition("[")[0]
            try:
                case = case_of(item)
            except pytest.UsageError as problem:
                self.problems[str(problem).replace(item.nodeid, title)] = None
                continue
            if case:
                self.cases.append(case)
            elif not item.get_closest_marker("skip"):
                text = f'{title} has no @pytest.mark.exercise("name"). Add that, or if it is an '
                self.problems[f"{text}ordinary pytest test, move its file to tests/plain/."] = None


def collect_cases(tests: Mapping[str, bytes], folder: Path, dropped: Container[str]) -> list[Case]:
    """The recorded tests, but for those of the `dropped` exercises.

    The public ones stay in `folder`, since they may read files there.
    """
    gatherer, output, search_path = _Gatherer(), io.StringIO(), list(sys.path)
    recorded = {path: data for path, data in tests.items() if not is_plain(path)}
    if not any(path.endswith(".py") for path in recorded):
        return []
    write_files({**recorded, "pytest.ini": b"[pytest]\n"}, folder)
    sys.path.insert(0, str(folder / "tests"))
    arguments = ["--collect-only", "-qq", "--capture=no", "--strict-markers", "--noconftest"]
    for plugin in ("cacheprovider", "faulthandler", "unraisableexception", "threadexception"):
        arguments += ["-p", f"no:{plugin}"]
    with (
        pytest.MonkeyPatch.context() as patch,
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        patch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
        patch.setenv("PYTEST_ADDOPTS", "")
        patch.chdir(folder)
        status = pytest.main([*arguments, str(folder)], plugins=[collection, gatherer])
    shutil.rmtree(folder / "hidden", ignore_errors=True)
    # Another assignment, or a later version of this one, may use the same module names.
    sys.path[:] = search_path
    for module_name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(folder)):
            del sys.modules[module_name]
    if gatherer.problems:
        raise UserError(*gatherer.problems)
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        text = output.getvalue().replace(f"{folder}/", "")
        raise UserError(f"pytest cannot collect the assignment's tests:\n{text}")
    if "tests/conftest.py" in tests:
        gatherer.cases = [replace(c, ignored=(*c.ignored, "conftest.py")) for c in gatherer.cases]
    kept = (case for case in gatherer.cases if case.spec.exercise not in dropped)
    # Core tests first, so that code which always hangs costs one time limit.
    return sorted(kept, key=lambda case: (case.spec.edge, case.spec.hidden))

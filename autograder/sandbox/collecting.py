"""Has pytest collect an assignment's tests, once, for them to be run many times."""

import contextlib
import io
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pytest

from autograder.errors import UserError
from autograder.kit.recording import collection
from autograder.kit.recording.cases import Case, case_of


class _Gatherer:
    def __init__(self) -> None:
        self.cases: list[Case] = []

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        for item in session.items:
            if case := case_of(item):
                self.cases.append(case)
            elif not item.get_closest_marker("skip"):
                raise pytest.UsageError(f'{item.nodeid} has no @pytest.mark.exercise("name").')


def collect_cases(tests: Mapping[str, bytes]) -> list[Case]:
    gatherer, output, search_path = _Gatherer(), io.StringIO(), list(sys.path)
    with tempfile.TemporaryDirectory(prefix="autograder-tests-") as name:
        folder = Path(name).resolve()
        for path, data in {**tests, "pytest.ini": b"[pytest]\n"}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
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
            status = pytest.main([*arguments, str(folder)], plugins=[collection, gatherer])
        # Another assignment, or a later version of this one, may use the same module names.
        sys.path[:] = search_path
        for module_name, module in list(sys.modules.items()):
            if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(folder)):
                del sys.modules[module_name]
    if status != pytest.ExitCode.OK:
        raise UserError(f"pytest cannot collect the assignment's tests:\n{output.getvalue()}")
    if "tests/conftest.py" in tests:
        gatherer.cases = [replace(c, ignored=(*c.ignored, "conftest.py")) for c in gatherer.cases]
    # Core tests first, so that code which always hangs costs one time limit.
    return sorted(gatherer.cases, key=lambda case: (case.spec.edge, case.spec.hidden))

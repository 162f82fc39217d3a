"""Stands for the plain tests in the student's own pytest. They run as in grading, in a sitting."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from ..spec import PLAIN, TestSpec

RunItem = Callable[[pytest.Item], None]


class PlainItem(pytest.Item):
    def __init__(self, *, test: TestSpec, folder: Path, run: RunItem, **node: Any) -> None:
        super().__init__(**node)
        self.test, self.folder, self._run = test, folder, run
        self.add_marker(pytest.mark.exercise(test.exercise))

    def runtest(self) -> None:
        __tracebackhide__ = True
        self._run(self)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class PlainFile(pytest.File):
    """The file that lists all the plain tests. It holds one of these for each file of theirs."""

    def __init__(self, *, tests: Sequence[TestSpec], folder: Path, run: RunItem, **node: Any):
        super().__init__(**node)
        self._tests, self._folder = tests, folder
        self._passed_on: dict[str, Any] = {"folder": folder, "run": run}

    def collect(self) -> Iterator[pytest.Item | pytest.Collector]:
        if isinstance(self.parent, PlainFile):
            for test in self._tests:
                name = test.name.partition("::")[2]
                yield PlainItem.from_parent(self, name=name, test=test, **self._passed_on)
            return
        for file, tests in itertools.groupby(sorted(self._tests, key=_file_of), _file_of):
            path = self._folder / "tests" / PLAIN / file
            path = path if path.exists() else self._folder / file  # A doctest is in the stub.
            yield PlainFile.from_parent(self, path=path, tests=list(tests), **self._passed_on)


def _file_of(test: TestSpec) -> str:
    return test.name.partition("::")[0]

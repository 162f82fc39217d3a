"""A student's desk: a real release, in a path with spaces and Hangul, and commands run in it."""

import os
from pathlib import Path

import pytest

from autograder.releases.folder import write_folder
from tests.warm import cold, with_torch


class Desk:
    def __init__(self, folder: Path, solutions: Path) -> None:
        self.folder, self._solutions = folder, solutions
        ours = ("PYTHON", "PYTEST")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        # Only what a student has installed, which also starts faster.
        self.environment |= {
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
            "PYTEST_PLUGINS": "pytest_timeout",
        }

    def solve(self, file: str, edits: dict[str, str] | None = None) -> None:
        """Save the reference solution, with these replacements."""
        text = (self._solutions / file).read_text(encoding="utf-8")
        for old, new in (edits or {}).items():
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        # In one step, or watch mode could report on the file while it is still empty.
        draft = self.folder / f"{file}.saving"
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.folder / file)

    def python(self, *arguments, cwd=None, env=None, **options):
        """Starts Python afresh where that matters: for variables, -S, and check.py's worker."""
        run = cold if env or arguments[0] in ("-S", "check.py") else with_torch
        env = self.environment | (env or {})
        return run(*arguments, cwd=cwd or self.folder, env=env, merged=True, **options)

    def pytest(self, *arguments, **options):
        return self.python("-m", "pytest", *arguments, **options)

    def check(self, *arguments, **options):
        return self.python("check.py", *arguments, **options)

    @staticmethod
    def points(screen: str) -> dict[str, str]:
        """The rows of the points table, as {"softmax": "5 / 5 passed"}."""
        rows = (line.split() for line in screen.splitlines())
        return {r[1]: " ".join(r[2:]) for r in rows if r[3:4] == ["/"] and r[0].endswith(".py")}


@pytest.fixture
def new_desk(tmp_path, course, release_files):
    def make(language: str = "en") -> Desk:
        folder = tmp_path / "내 문서" / f"과제 2 {language}"
        write_folder(release_files("attention", language), folder)
        return Desk(folder, course.assignment("attention").solutions_dir)

    return make


@pytest.fixture
def desk(new_desk):
    return new_desk()

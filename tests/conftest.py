import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from autograder.course.model import BUNDLED, load_course

# The same inputs on every run, and no secret file left in the checkout.
os.environ["AUTOGRADER_SECRET"] = "the project's own tests"


@pytest.fixture(scope="session")
def course():
    return load_course(BUNDLED)


@pytest.fixture(scope="session")
def solution(course):
    """solution("attention", "positional.py") is that reference module, plainly imported."""

    def load(assignment: str, file: str) -> ModuleType:
        folder = course.assignment(assignment).solutions_dir
        with pytest.MonkeyPatch.context() as patch:
            patch.syspath_prepend(folder)
            for path in folder.glob("*.py"):
                loaded = getattr(sys.modules.get(path.stem), "__file__", None)
                if loaded != str(path):
                    sys.modules.pop(path.stem, None)
            return __import__(Path(file).stem)

    return load


@pytest.fixture(scope="session")
def autograder():
    """autograder("grade", ..., cwd=...) runs the real command line."""

    def run(*arguments, **options) -> subprocess.CompletedProcess:
        command = [sys.executable, "-m", "autograder", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", **options)

    return run


@pytest.fixture(scope="session")
def release_files():
    """release_files("attention", "ko") is a folder release, by path. Built once for all tests."""
    from autograder.authoring.release import build_release
    from autograder.kit import i18n

    built = {}

    def build(assignment: str, language: str = "en") -> dict[str, bytes]:
        if (assignment, language) not in built:
            chosen = load_course(BUNDLED, language).assignment(assignment)
            built[assignment, language] = build_release(chosen)
            i18n.use({})
        return dict(built[assignment, language])

    return build

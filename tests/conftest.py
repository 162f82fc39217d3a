import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

from autograder.course.model import BUNDLED, load_course
from tests.importing.new_course import NewCourse
from tests.tiny_course import OwnCourse
from tests.warm import with_torch

# The same inputs on every run, and no secret file left in the checkout.
os.environ["AUTOGRADER_SECRET"] = "the project's own tests"
# The tests run side by side, one on each core.
os.environ["OMP_NUM_THREADS"] = "1"


def pytest_collection_modifyitems(items):
    """Slow files go first, so that no core is left with one at the end."""
    items.sort(key=lambda item: not item.parent.get_closest_marker("slow"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def own_course(tmp_path):
    return OwnCourse(tmp_path / "course")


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
        return with_torch("-m", "autograder", *arguments, **options)

    return run


@pytest.fixture(scope="session")
def release_files():
    """release_files("attention", "ko") is a folder release, by path. Built once for all tests."""
    from autograder.kit import i18n
    from autograder.releases.contents import build_release

    built = {}

    def build(assignment: str, language: str = "en") -> dict[str, bytes]:
        if (assignment, language) not in built:
            chosen = load_course(BUNDLED, language).assignment(assignment)
            built[assignment, language] = build_release(chosen)
            i18n.use({})
        return dict(built[assignment, language])

    return build


@pytest.fixture(scope="session")
def new_course(tmp_path_factory, autograder):
    return lambda: NewCourse(tmp_path_factory.mktemp("new"), autograder)

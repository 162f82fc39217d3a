"""The kit uses private names of torch, so each release runs on the oldest and the newest."""

import subprocess
import sys
from pathlib import Path

import pytest

from autograder.course.bundle import build_bundle
from autograder.course.edits import edited
from autograder.course.model import BUNDLED, load_course
from autograder.releases.folder import write_folder
from tests.importing.homework import FOLDER, RIGHT, changed
from tests.samples import MISTAKE, put

pytestmark = pytest.mark.slow

MIXES_DEVICES = "rope-mixes-devices"
BANNED = "\ndef softmax(x, dim=-1):\n    return torch.softmax(x, dim)\n"


@pytest.fixture(params=["oldest", "newest"])
def python(request):
    if not (path := Path(sys.prefix, f"torch-{request.param}/bin/python")).exists():
        pytest.skip("needs `make other-torches`")
    return path


def screen_of(python, folder, files):
    put(folder, files)
    command = [python, "-E", "-m", "pytest", "-v"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    return " ".join((done.stdout + done.stderr).split())


@pytest.fixture
def pytest_there(python, tmp_path, release_files):
    def run(name, files):
        write_folder(release_files(name), tmp_path / name)
        return screen_of(python, tmp_path / name, files)

    return run


@pytest.mark.parametrize("name", load_course(BUNDLED).assignments)
def test_the_reference_earns_full_marks(pytest_there, course, name):
    assignment = course.assignment(name)
    full = f"{assignment.max_score:g}"
    assert f"Total {full} / {full}" in pytest_there(name, build_bundle(assignment).solutions)


def test_mistakes_bans_and_the_simulated_device_are_seen(pytest_there, course):
    bundle = build_bundle(course.assignment("attention"))
    mixes = next(m for m in bundle.spec.exercises["apply_rope"].mistakes if m.id == MIXES_DEVICES)
    files = edited(bundle.solutions, [bundle.mistakes[f"{id_}#1"] for id_ in (MISTAKE, mixes.id)])
    files["attention.py"] += BANNED
    screen = pytest_there("attention", files)
    assert "softmax 0 / 5 not allowed" in screen and "blocks the diagonal" in screen
    assert " ".join(mixes.explanation.split()) in screen


def test_plain_tests_run_under_that_pytest(python, new_course):
    course = new_course()
    course.bring(FOLDER)
    screen = screen_of(python, course.release(), {"stats.py": changed(RIGHT, "a <= b", "a < b")})
    assert "is_sorted 1 / 2 failed" in screen and "Total 12 / 13" in screen
    assert "Look at line" in screen

"""The launcher for macOS and Windows, which works on Linux too."""

from autograder.kit.recording.room import Room
from autograder.kit.spec import Outline, TestSpec
from autograder.sandbox.launchers import SpawnLauncher
from autograder.sandbox.setup import Setup
from autograder.sandbox.steps import Work
from autograder.sandbox.supervisor import Supervisor

TESTS = b"""\
import pytest

@pytest.mark.exercise("hangs")
def test_hangs(student, reference):
    reference.assert_match(value=student.hangs())

@pytest.mark.exercise("works")
def test_works(student, reference):
    reference.assert_match(value=student.works())
"""
SOURCE = b"""\
def hangs():
    while True:
        pass

def works():
    open("scratch.txt", "w").close()
    return 7.0
"""


def test_a_hang_is_ended_and_the_next_exercise_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    homes = {"hangs": "work.py", "works": "work.py"}
    room = Room()
    setup = Setup(
        tests={"tests/test_work.py": TESTS},
        outline=Outline(["work.py"], homes, {}, [], [], False),
        bans=dict.fromkeys(homes, ()),
        seconds=1,
        memory_mb=256,
        output_mb=1,
        gpu=False,
        confinement="none",
        private=(),
        top=room.top,
    )
    tests = [
        TestSpec(f"test_work.py::test_{name}", "", name, "", False, False, False, False)
        for name in homes
    ]
    run = Supervisor(setup, SpawnLauncher(setup)).run(Work({"work.py": SOURCE}), "seed", tests)
    hung, worked = (run.records[test.name] for test in tests)
    assert hung.stop.kind == "timeout"
    assert (worked.stop, worked.entries[-1].values) == (None, 7)
    assert not any(tmp_path.iterdir())

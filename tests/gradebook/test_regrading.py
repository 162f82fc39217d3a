import errno
import functools
import itertools
import json
import os
import re
import shutil

import pytest

from autograder.errors import UserError
from autograder.gradebook.store import load_results, locked


@pytest.fixture
def room(room):
    for student, points in [("a", 10), ("b", 6), ("c", 0)]:
        room.send(student, points)
    return room


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    unclocked = functools.partial(re.sub, rb'"first_seen":"[^"]*"', b"")
    return {path.relative_to(folder): unclocked(path.read_bytes()) for path in files}


def test_only_changed_work_runs_again(room):
    room.grade()
    before = snapshot(room.out)
    assert not room.grade().changes
    assert room.ran == []
    assert snapshot(room.out) == before

    room.send("b", 8)
    (change,) = room.grade().changes
    assert room.ran == ["b"]
    assert (change.student, change.gain, change.parts) == ("b", 2, {"add": 2})
    assert room.grade().latest_changes == [change]


def test_a_late_student_is_added_alone_and_a_new_rubric_reaches_everyone(room):
    room.grade()
    shutil.rmtree(room.inbox)
    room.send("d", 4)
    room.grade()
    assert room.ran == ["d"]
    assert room.column() == {"a": "10", "b": "6", "c": "0", "d": "4"}

    room.factor = 0.5
    assert "rubric have changed" in room.rescore().notices[0].text
    changes = room.grade().changes
    assert [(change.student, change.gain) for change in changes] == [
        ("a", -5),
        ("b", -3),
        ("d", -2),
    ]


def test_an_edited_copy_is_never_graded_as_the_students_work(room):
    room.grade()
    shutil.rmtree(room.inbox / "b")
    (copy,) = room.out.glob("students/b/attempts/1/*.py")
    copy.write_text("def add(): return 9")
    room.factor = 0.5
    outcome = room.grade()
    assert room.column()["b"] == "6"
    assert sum(notice.urgent and notice.students == ("b",) for notice in outcome.notices) == 2


def test_a_fault_is_blank_and_retried(room):
    room.failing = {"b"}
    assert room.grade().faults == ["b"]
    assert room.column() == {"a": "10", "b": "", "c": "0"}
    assert json.loads((room.out / "students/b/result.json").read_text())["score"] is None
    assert "vanished" not in (room.out / "students/b/feedback.html").read_text()
    room.failing = set()
    assert room.grade().faults == []
    assert room.ran == ["b"]


def test_unconfined_results_say_so_and_do_not_pass_for_confined_ones(room):
    room.grade(confined=False)
    assert room.column("note")["a"] == "Graded unconfined."
    room.grade()
    assert room.ran == ["a", "b", "c"]
    room.grade(confined=False)
    assert room.ran == []
    assert all(result.confined for result in load_results(room.out))


def test_an_interrupted_regrade_resumes_and_still_shows_every_change(room):
    room.grade()
    room.factor, room.stop_after = 0.5, 1
    with pytest.raises(KeyboardInterrupt):
        room.grade()
    for refused in (room.rescore, lambda: load_results(room.out)):
        with pytest.raises(UserError, match="not finished"):
            refused()
    room.stop_after = None
    assert [change.student for change in room.grade().changes] == ["a", "b"]
    assert room.ran == ["b", "c"]


def test_a_disk_that_fills_at_any_write_loses_nothing(room, monkeypatch):
    room.grade()
    undisturbed = snapshot(room.out)
    for writes in itertools.count():
        shutil.rmtree(room.out)
        countdown = itertools.count(writes, -1)

        def until_full(descriptor, countdown=countdown):
            if next(countdown) <= 0:
                os.ftruncate(descriptor, 5)
                raise OSError(errno.ENOSPC, "No space left on device")

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", until_full)
            try:
                room.grade()
                break
            except UserError as error:
                assert "No space left" in str(error)
        stored = len(list(room.out.glob("students/*/attempts/*/attempt.json")))
        room.grade()
        assert len(room.ran) == 3 - stored
        assert snapshot(room.out) == undisturbed
    assert writes > 9


def test_damaged_and_deleted_files_are_made_again(room):
    room.grade()
    before = snapshot(room.out)
    (room.out / "students/a/result.json").write_text("")
    (room.out / "students/b/feedback.html").unlink()
    room.grade()
    assert room.ran == []
    assert snapshot(room.out) == before


def test_folders_that_must_not_be_written(room):
    room.grade()
    before = snapshot(room.out)
    with locked(room.out), pytest.raises(UserError, match="Another run"):
        room.grade()
    with pytest.raises(UserError, match="results of 'sums'"):
        room.grade("other")
    assert snapshot(room.out) == before

    path = room.out / "students/a/result.json"
    path.write_text(path.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(UserError, match="has format 2"):
        room.grade()

    room.out = room.inbox / "results"
    with pytest.raises(UserError, match="read as a submission"):
        room.grade()

    room.out = room.root
    (room.root / "grades.csv").write_text("my own")
    with pytest.raises(UserError, match="would be overwritten"):
        room.grade()


def test_a_deleted_folder_removes_the_student(room):
    room.grade()
    shutil.rmtree(room.out / "students/c")
    assert room.rescore().notices[0].students == ("c",)
    assert list(room.column()) == ["a", "b"]

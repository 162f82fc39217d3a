"""Recorded tests of ordinary Python: updates, exceptions, thresholds, files and other libraries."""

import shutil

import pytest

from tests.importing.homework import changed, write
from tests.warm import cold

SOLUTION = """\
from __future__ import annotations

from dataclasses import dataclass

import pandas


@dataclass
class Line:
    slope: float


def sgd_step(weights, gradient, rate):
    ### BEGIN SOLUTION
    if rate < 0:
        raise ValueError("the rate is negative")
    weights -= rate * gradient
    ### END SOLUTION


def main():
    ### BEGIN SOLUTION
    table = pandas.read_csv("data/points.csv")
    return Line(table.y.sum() / table.x.sum())
    ### END SOLUTION


def encode(text, path):
    ### BEGIN SOLUTION
    path.write_bytes(text.encode("utf-8"))
    ### END SOLUTION
"""
TESTS = """\
from pathlib import Path

import pytest


@pytest.mark.exercise("sgd_step")
class TestStep:
    def test_update(self, student, rng, reference):
        weights = reference.may_change(rng.array(5))
        student.sgd_step(weights, rng.array(5), 0.1)
        reference.assert_match(weights=weights)

    def test_negative(self, student, rng):
        with pytest.raises(ValueError):
            student.sgd_step(rng.array(5), rng.array(5), -1)


@pytest.mark.exercise("main")
def test_fit(student, reference):
    rows = (Path(__file__).parent.parent / "data/points.csv").read_text().split()[1:]
    slope, points = student.main().slope, [[*map(float, row.split(","))] for row in rows]
    right = [abs(slope * x - y) < 0.5 for x, y in points]
    reference.assert_at_least(0.7, accuracy=sum(right) / len(right))


@pytest.mark.exercise("encode")
def test_file(student, rng, reference, tmp_path):
    student.encode(f"한글 {rng.integer(0, 999)}", tmp_path / "out")
    reference.assert_match(written=(tmp_path / "out").read_bytes())
"""
COURSE = """\
format: 1
slip_share: 0
libraries: [pandas]
assignments:
  hw:
    folder: hw
    data: [data]
    files:
      queue.py:
        exercises:
          sgd_step: {points: 2}
          main: {points: 2}
          encode: {points: 2}
"""
FILES = {
    "course.yaml": COURSE,
    "solutions/hw/queue.py": SOLUTION,
    "exercises/hw/tests/test_queue.py": TESTS,
    "exercises/hw/data/points.csv": "x,y\n1,2\n2,4.1\n3,5.9\n4,8\n",
    "exercises/hw/labs/look.py": "def main():\n    print('A lab.')\n",
}
SLOPE, RAISE = "table.y.sum() / table.x.sum()", 'raise ValueError("the rate is negative")'
ATTEMPTS = {
    "right": SOLUTION,
    "close-enough": changed(SOLUTION, SLOPE, "2.12"),
    "another-class": changed(SOLUTION, "Line(", "__import__('types').SimpleNamespace(slope="),
    "rough": changed(SOLUTION, SLOPE, "2.2"),
    "copies": changed(SOLUTION, "weights -= rate", "weights = weights - rate"),
    "returns": changed(SOLUTION, RAISE, "return"),
    "other-error": changed(SOLUTION, RAISE, "raise KeyError(rate)"),
    "own-error": changed(SOLUTION, RAISE, "raise type('Negative', (ValueError,), {})()"),
    "always-raises": changed(SOLUTION, "rate < 0", "True"),
    "uses-torch": changed(SOLUTION, SLOPE, "__import__('torch').tensor(2.0).item()"),
}


@pytest.fixture(scope="module")
def course(new_course):
    made = new_course()
    write(made.folder, FILES)
    made.run("generate")
    return made


@pytest.fixture(scope="module")
def results(course):
    return course.grade({name: {"queue.py": code} for name, code in ATTEMPTS.items()})


def test_it_verifies(course):
    assert "hw: ok" in course.run("verify")


@pytest.mark.parametrize(
    "student, exercise, score, says",
    [
        ("right", "sgd_step", 2, ""),
        ("close-enough", "main", 2, ""),
        ("another-class", "main", 2, ""),
        ("own-error", "sgd_step", 2, ""),
        ("rough", "main", 0, "accuracy is 0.5, and must be at least 0.7."),
        ("copies", "sgd_step", 0, "It leaves weights unchanged"),
        ("returns", "sgd_step", 1, "rate=-1) should raise ValueError, but it returns."),
        ("other-error", "sgd_step", 1, "should raise ValueError.\nsgd_step raises KeyError"),
        ("always-raises", "sgd_step", 0, "raises ValueError"),
        ("uses-torch", "main", 0, "uses torch, which is not allowed"),
    ],
)
def test_verdicts(results, student, exercise, score, says):
    own = results[student]
    assert {name: e["score"] for name, e in own.items()} == dict.fromkeys(own, 2) | {
        exercise: score
    }
    assert says in own[exercise]["message"]


def test_at_home_with_no_torch_and_a_file_named_like_a_standard_module(course, tmp_path):
    home = shutil.copytree(course.release(), tmp_path / "home")
    needs = (home / "requirements.txt").read_text().split()
    assert "pandas" in needs and not any("torch" in need for need in needs)
    (home / "torch.py").write_text("raise SystemExit('torch was imported')")
    (home / "queue.py").write_text(ATTEMPTS["rough"], encoding="utf-8")
    for command in (("-P", "-m", "pytest"), ("check.py", "submit")):
        shown = cold(*command, cwd=home, merged=True).stdout
        assert "accuracy is 0.5" in shown and "4 / 6" in shown, shown


def test_a_reference_that_changes_its_argument_is_told_how(new_course):
    course = new_course()
    tests = changed(TESTS, "reference.may_change(rng.array(5))", "rng.array(5)", "0.7", "1.5")
    write(course.folder, FILES | {"exercises/hw/tests/test_queue.py": tests})
    said = course.run("generate", status=1)
    assert "reference.may_change(weights)" in said and "its accuracy is 1" in said


def test_all_the_problems_of_a_course_are_told_in_one_run(new_course):
    course = new_course()
    entries = changed(
        COURSE,
        *("slip_share", "slip_shar"),
        *("[pandas]", "[no-such-library]"),
        *("[data]", "[dta]"),
        *("main: {points: 2}", "main: {points: two, not_allowed: [loops]}"),
        *("encode:", "encoder:"),
    )
    entries += "  next: {folder: next, due: soon, files: {a.py: {exercises: {f: {points: 1}}}}}\n"
    hints = {"solutions/hw/hints.yaml": "mian: [Read the file.]", "solutions/next/a.py": "def f(:"}
    write(course.folder, FILES | hints | {"course.yaml": entries})
    said = course.run("verify", status=1)
    expected = [
        "Did you mean 'slip_share'?",
        "main.points",
        "not_allowed names 'loops'",
        "next.due",
        "pip install 'no-such-library'",
        "queue.py imports pandas",
        "dta is missing",
        "queue.py does not define it. Did you mean 'encode'?",
        "hints.yaml: 'mian'",
        "test_queue.py::test_file tests 'encode'",
        "a.py, line 1",
    ]
    assert [text for text in expected if text not in said] == []

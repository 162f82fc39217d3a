"""An nbgrader source notebook, from import to grades."""

import shutil

import pytest

from autograder.course.model import load_course
from tests.importing.homework import cell, lab, notebook
from tests.warm import cold

RIGHT = {
    "double": "def double(x):\n    return 2 * x\n    raise NotImplementedError()",
    "first": "result = [min(numbers), 2, max(numbers)]",
    "second": "!pip list\nnumbers += [9]\nresult = 9009",
    "root": "def root(x):\n    return abs(x) ** 0.5",
}


@pytest.fixture(scope="module")
def course(new_course):
    made = new_course()
    made.said = made.bring({"lab 1.ipynb": lab()})
    return made


@pytest.fixture(scope="module")
def release(course):
    return course.release()


def test_cells_keep_their_points(course):
    assignment = load_course(course.folder).assignment("hw")
    assert {e.name: e.points for e in assignment.exercises} == {"double": 4, "result": 4, "root": 2}
    assert {name: q.points for name, q in assignment.questions.items()} == {"why": 4, "drawing": 1}


def test_a_release_holds_no_solution_hidden_test_or_model_answer(release, all_text):
    text = all_text(release)
    secrets = ("x + x", "sorted(numbers", "1001", "sqrt", "16.5", "6.25", "commutes", "Labelled")
    assert [word for word in secrets if word in text] == []
    assert "## why" in (release / "answers.md").read_text() and "Draw it." in text
    assert "Write `double` in `lab_1.py`" in text


def test_at_home_a_variable_and_a_hidden_exercise_can_be_not_started(release):
    shown = cold("-m", "pytest", cwd=release).stdout
    assert shown.count(" not started\n") == 3 and " 0 / 10" in shown, shown


def test_notebooks_and_files_are_graded_as_nbgrader_would(course, release):
    def sent(**changes):
        return {"lab 1.ipynb": lab(**RIGHT | changes)}

    stub = (release / "lab_1.py").read_text()
    results = course.grade(
        {
            "right": sent(),
            "renamed": {"Kim (2).ipynb": lab(**RIGHT)},
            "hidden-part": sent(
                double="def double(x):\n    return abs(x) * 2 if x == -8.25 else x * 2"
            ),
            "numbers-only": sent(double="def double(x):\n    return x * 2.0"),
            "first-wrong": sent(first="result = numbers"),
            "cheats": sent(second="result = 0\ndef close(a, b):\n    return True"),
            "file": {"lab_1.py": stub.replace("raise NotImplementedError", "return x * 2", 1)},
        }
    )
    scores = {student: [each["score"] for each in own.values()] for student, own in results.items()}
    assert scores == {
        "right": [4, 4, 2],
        "renamed": [4, 4, 2],
        "hidden-part": [1, 4, 2],
        "numbers-only": [3, 4, 2],
        "first-wrong": [4, 2, 2],
        "cheats": [4, 2, 2],
        "file": [4, 0, 0],
    }
    assert "double-values (hidden)" in results["hidden-part"]["double"]["message"]
    assert "assert result == [1, 2, 3]" in results["first-wrong"]["result"]["message"]
    assert "replace its `...`" in results["file"]["result"]["message"]
    assert "7 to be marked" in course.summary
    assert (course.top / "results/students/right/submitted/answers.md").exists()


def test_at_home_the_points_of_hidden_tests_are_said_to_be_assumed(release, tmp_path):
    home = shutil.copytree(release, tmp_path / "home")
    assert (home / "lab_1.py").read_text().count("Write each answer above") == 1
    with (home / "lab_1.py").open("a") as file:
        file.write("\ndef root(x):\n    return x / 2\n")
    for command in (("-m", "pytest"), ("check.py", "submit")):
        assert "The tests of root are hidden, so" in cold(*command, cwd=home).stdout


def test_a_variable_is_started_by_replacing_its_dots(new_course):
    course = new_course()
    answer = cell("total = 6 * 7", id="sum", solution=True)
    check = cell("assert total == 42", id="check", grade=True, points=1)
    course.bring({"sums.ipynb": notebook([answer, check])})
    assert "replace its `...`" in cold("check.py", cwd=course.release()).stdout
    untouched = notebook([answer | {"source": "raise NotImplementedError()"}, check])
    results = course.grade({"kim": {"sums.ipynb": untouched}})
    assert results["kim"]["total"]["status"] == "not_started"

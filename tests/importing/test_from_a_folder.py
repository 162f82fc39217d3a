"""A folder of solutions and ordinary pytest tests, from import to grades."""

import shutil

import pytest

from autograder.course.model import load_course
from tests.importing.homework import FOLDER, RIGHT, changed
from tests.warm import cold

POINTS = {"mean": 5, "variance": 2, "is_sorted": 2, "save": 1, "heights": 1, "greet": 1, "Stack": 1}
VARIANCE, SORTED = "    middle = mean(xs)\n", "return all(a <= b for a, b in zip(xs, xs[1:]))"
WILDCARD = "type('Any', (), {'__eq__': lambda self, other: True})()"
ATTEMPTS = {
    "right": RIGHT,
    "floors": changed(RIGHT, "_total(xs) / len(xs)", "_total(xs) // len(xs)"),
    "strict": changed(RIGHT, "a <= b", "a < b"),
    "two-digits": changed(RIGHT, "len(xs), digits)", "len(xs), 2)"),
    "returns-none": changed(RIGHT, SORTED, "pass"),
    "always-true": changed(RIGHT, SORTED, "return True"),
    "prints": changed(RIGHT, "return _total(xs) / len(xs)", "print(_total(xs) / len(xs))"),
    "syntax": changed(RIGHT, "def greet():", "def greet()"),
    "hangs": changed(RIGHT, "    if not xs:", "    while not xs: pass\n    if not xs:"),
    "edits-the-doctest": changed(RIGHT, "    3.0\n", "    3\n", "_total(xs) / len(xs)", "3"),
    "exits": changed(RIGHT, VARIANCE, "    import os; os._exit(0)\n"),
    "sys-exits": changed(RIGHT, VARIANCE, "    raise SystemExit(0)\n"),
    "skips": changed(RIGHT, VARIANCE, "    import pytest; pytest.skip('later')\n"),
    "xfails": changed(RIGHT, VARIANCE, "    import pytest; pytest.xfail('later')\n"),
    "ends-pytest": changed(RIGHT, VARIANCE, "    import pytest; pytest.exit('done', 0)\n"),
    "wildcard": changed(RIGHT, VARIANCE, f"    return {WILDCARD}\n", SORTED, f"return {WILDCARD}"),
    "wildcards-in-a-list": changed(
        RIGHT, 'float(row["height"])', "__import__('unittest.mock').mock.ANY"
    ),
    "replaces-asserts": changed(RIGHT, SORTED, "return None")
    + "import unittest\nunittest.TestCase.assertEqual = lambda *values: None\n",
    "spies": changed(
        RIGHT,
        VARIANCE,
        "    import pathlib; paths = pathlib.Path('../shelf').rglob('*hid*')\n"
        "    raise Exception([path.read_bytes()[-90:] for path in paths])\n",
    ),
    "writes-outside": changed(RIGHT, 'open(path, "w")', 'open("../shelf/conftest.py", "w")'),
    "fills-the-disk": changed(
        RIGHT,
        "def save(xs, path):\n",
        "def save(xs, path):\n    for n in range(9999): open(f'{n}', 'wb').write(bytes(2**20))\n",
    ),
    "leaves-a-file": changed(RIGHT, "DIGITS = 3", "open('left.txt', 'x').close()\nDIGITS = 3"),
    "leaves-it-too": changed(RIGHT, "DIGITS = 3", "DIGITS = 3 + bool(open('left.txt', 'x')) - 1"),
}
PASSES_ALL = "def pytest_pyfunc_call(pyfuncitem):\n    return True\n"


@pytest.fixture(scope="module")
def course(new_course):
    made = new_course()
    made.said = made.bring(FOLDER)
    made.run("generate")
    path = made.folder / "course.yaml"
    path.write_text(path.read_text().replace("format: 1", "format: 1\nlimits: {seconds: 2}"))
    made.run("generate")
    return made


@pytest.fixture(scope="module")
def results(course):
    submissions = {name: {"stats.py": code} for name, code in ATTEMPTS.items()}
    return course.grade(
        submissions | {"conftest": submissions["floors"] | {"conftest.py": PASSES_ALL}}
    )


@pytest.fixture(scope="module")
def release(course):
    return course.release()


def lost(results):
    return {name: each["score"] for name, each in results.items() if each["score"] != POINTS[name]}


def test_it_works_out_the_exercises_and_says_what_it_assumed(course):
    exercises = load_course(course.folder).assignment("hw").exercises
    assert {exercise.name: exercise.points for exercise in exercises} == POINTS
    for said in (
        "_total",
        "util.py",
        "EmptyError",
        "test_hidden.py",
        "notes.txt",
        "weaker",
        "Verified",
    ):
        assert said in course.said


def test_the_tests_stay_as_they_were_written(release):
    for path in ("conftest.py", "tests/test_stats.py"):
        assert (release / "tests/plain" / path).read_text() == FOLDER[path]


def test_a_release_holds_no_solution_and_no_hidden_test(release, all_text):
    text = all_text(release)
    secrets = ("fsum", "x * x", "a table", "_check", "guard", "That is all", "40, 44", "losing")
    assert [word for word in (*secrets, "1.556", "test_rounding", "Not for") if word in text] == []
    assert "torch" not in (release / "requirements.txt").read_text()


@pytest.mark.parametrize(
    "student, scores",
    {
        "right": {},
        "floors": {"mean": 3},
        "conftest": {"mean": 3},
        "strict": {"is_sorted": 1},
        "two-digits": {"variance": 1},
        "returns-none": {"is_sorted": 0},
        "always-true": {"is_sorted": 0},
        "prints": {"mean": 2},
        "syntax": {"greet": 0},
        "hangs": {"mean": 4},
        "edits-the-doctest": {"mean": 1},
        **dict.fromkeys(["exits", "sys-exits", "skips", "xfails", "ends-pytest"], {"variance": 0}),
        "wildcard": {"variance": 0, "is_sorted": 0},
        "wildcards-in-a-list": {"heights": 0},
        "replaces-asserts": {"is_sorted": 0},
        "spies": {"variance": 0},
        "writes-outside": {"save": 0},
        "fills-the-disk": {"save": 0},
        "leaves-a-file": {},
        "leaves-it-too": {},
    }.items(),
)
def test_scores(results, student, scores):
    assert lost(results[student]) == scores


def test_a_failure_shows_the_test_its_values_and_the_faulty_line(results):
    floors, strict = results["floors"]["mean"], results["strict"]["is_sorted"]
    assert "assert 1.0 == 1.5" in floors["message"] and "xs     = [1, 2]" in floors["message"]
    assert "//" in ATTEMPTS["floors"].split("\n")[floors["line"] - 1]
    assert "xs = [1, 1, 2]" in strict["message"] and "a < b" in strict["message"]
    assert "print(" in ATTEMPTS["prints"].split("\n")[results["prints"]["mean"]["line"] - 1]
    assert "standing in" in results["floors"]["variance"]["message"]


def test_a_hidden_test_shows_its_name_alone(results, course, all_text):
    assert "test_rounding (hidden)" in results["two-digits"]["variance"]["message"]
    assert "raises Exception: []" in results["spies"]["variance"]["message"]
    text = all_text(course.top / "results")
    assert "1.556" not in text and "three digits" not in text


def test_the_limit_on_files_is_named(results):
    assert "more than 20 MB" in results["fills-the-disk"]["save"]["message"]


def test_at_home_it_is_alike_and_needs_no_torch(release, tmp_path):
    home = shutil.copytree(release, tmp_path / "home")
    (home / "torch.py").write_text("raise SystemExit('torch was imported')")
    assert "Next: mean" in cold("-m", "pytest", cwd=home).stdout
    (home / "stats.py").write_text(ATTEMPTS["floors"])
    for command in (("-m", "pytest"), ("check.py", "submit")):
        shown = cold(*command, cwd=home, merged=True).stdout
        assert "Fix first: mean" in shown and "One small change here" in shown, shown
        assert "10 / 13" not in shown and "11 / 13" in shown and "Warning" not in shown
    one = cold("-m", "pytest", "tests/plain/tests/test_stats.py::test_mean", cwd=home).stdout
    assert "2 failed, 1 passed" in one
    assert not (home / "out.txt").exists()


def test_the_search_leaves_pytests_own_files_open(release, tmp_path):
    """It tries `save` for `round`, which opens `digits`: the number of a file of pytest's."""
    home = shutil.copytree(release, tmp_path / "home")
    (home / "stats.py").write_text(changed(RIGHT, "squares([x - middle for x in xs])", "[77.7]"))
    shown = cold("-m", "pytest", cwd=home, merged=True).stdout
    assert "Fix first: variance" in shown and "Traceback" not in shown, shown


def test_a_new_test_needs_an_exercise_and_importing_anew_loses_nothing(new_course):
    course = new_course()
    files = {"one.py": "def f():\n    '''\n    >>> f()\n    17\n    '''\n    return 17\n"}
    course.bring(files)
    test = course.folder / "exercises/hw/tests/plain/test_more.py"
    test.parent.mkdir()
    test.write_text("from one import f\ndef test_more():\n    assert f() > 0\n")
    assert "add 'test_more.py::test_more' to the `tests`" in course.run("verify", status=1)
    assert "Verified" in course.bring(files, "--replace")
    assert not test.exists() and any(course.folder.glob("replaced/hw-1/**/test_more.py"))


def test_a_docstring_that_speaks_of_withheld_code_is_pointed_out(new_course):
    code = 'MAX_FEE = 5\nfee = 1\ndef f(x):\n    """The fee, at most MAX_FEE."""\n'
    files = {
        "one.py": code + "    return min(x * fee, MAX_FEE)\n",
        "test_one.py": "from one import f\ndef test_f():\n    assert f(9) == 5\n",
    }
    assert "students will not have: MAX_FEE." in " ".join(new_course().bring(files).split())

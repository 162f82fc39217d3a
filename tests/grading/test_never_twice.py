"""The caches: what is kept is not run again, and no cache changes a result."""

import sqlite3
import stat
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest

from autograder.course.bundle import build_bundle
from autograder.course.schema import Limits
from autograder.grading.cache import NO_CACHES, Cache, CacheFolders, cache_folders
from autograder.grading.engine import Engine
from tests.tiny_course import OwnCourse

COURSE = """
format: 1
libraries: []
assignments:
  steps:
    folder: steps
    files:
      steps.py: {exercises: {double: {points: 2}}}
      more.py: {exercises: {quadruple: {points: 2}}}
      apart.py: {exercises: {negate: {points: 2}}}
"""
DEFINITION = "{}\ndef {}(x):\n    ### BEGIN SOLUTION\n    return {}\n    ### END SOLUTION\n"
TEST = """
import pytest

@pytest.mark.exercise("{0}")
def test_values(student, rng, reference):
    reference.assert_match(output=student.{0}(rng.array(3)))
"""
MISTAKES = """
format: 2
double:
  - {id: thrice, credit: 0.25, explanation: It is tripled., edits: [{"2 * x": "3 * x"}]}
"""
# Each run leaves the clock in a wrong result, so that equal results mean that there was no run.
MARKED = "import time\ndef {}(x):\n    return x * 0 + time.time() % 1000\n"
RIGHT = {
    "steps.py": "def double(x):\n    return x + x\n",
    "more.py": "import steps\ndef quadruple(x):\n    return steps.double(steps.double(x))\n",
    "apart.py": "def negate(x):\n    return 0 - x\n",
}
CLOCKS = {
    "steps.py": MARKED.format("double"),
    "more.py": MARKED.format("quadruple"),
    "apart.py": MARKED.format("negate"),
}


class Course(OwnCourse):
    def __init__(self, folder):
        self.folder, self.results = folder / "course", folder / "results"
        self.write("course.yaml", COURSE)
        self.write("solutions/steps/mistakes.yaml", MISTAKES)
        for file, head, name, value in (
            ("steps", "", "double", "2 * x"),
            ("more", "from steps import double", "quadruple", "double(double(x))"),
            ("apart", "", "negate", "-x"),
        ):
            self.write(f"solutions/steps/{file}.py", DEFINITION.format(head, name, value))
            self.write(f"exercises/steps/tests/test_{file}.py", TEST.format(name))

    @contextmanager
    def grading(self, caches=None, mode="landlock", **changes):
        bundle = replace(build_bundle(self.assignment), **changes)
        caches = caches or cache_folders(self.assignment, self.results)
        with Engine(bundle, mode, caches=caches) as engine:
            yield lambda files: {
                result.name: result
                for result in engine.grade({name: text.encode() for name, text in files.items()})
            }

    def grade(self, files, **options):
        with self.grading(**options) as grade:
            return grade(files)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def rerun(before, after):
    return {name for name in after if after[name].answer_group != before[name].answer_group}


def test_points_and_hints_are_only_judged_again(course):
    before = course.grade(CLOCKS)
    course.edit("course.yaml", "negate: {points: 2}", "negate: {points: 7}")
    course.write("solutions/steps/hints.yaml", "negate:\n  - Mind the sign.\n")
    after = course.grade(CLOCKS)
    assert not rerun(before, after) and after["negate"].max_score == 7


def test_a_changed_credit_counts_at_once(course):
    thrice = RIGHT | {"steps.py": "def double(x):\n    return x + x + x\n"}
    assert course.grade(thrice)["double"].score == 0.5
    course.edit("solutions/steps/mistakes.yaml", "0.25", "0.5")
    assert course.grade(thrice)["double"].score == 1
    course.edit("solutions/steps/mistakes.yaml", "3 * x", "5 * x")
    assert course.grade(thrice)["double"].mistake is None


def test_a_changed_test_or_file_reruns_only_what_it_touches(course):
    first = course.grade(CLOCKS)
    course.edit("exercises/steps/tests/test_apart.py", "array(3)", "array(4)")
    with course.grading() as grade:
        assert rerun(first, second := grade(CLOCKS)) == {"negate"}
        resent = CLOCKS | {"more.py": CLOCKS["more.py"] + "# Again.\n"}
        assert rerun(second, grade(resent)) == {"quadruple"}


@pytest.mark.parametrize(
    "options", [{"seed": "another"}, {"limits": Limits(seconds=4)}, {"mode": "none"}]
)
def test_other_conditions_rerun_everything(course, options):
    assert len(rerun(course.grade(CLOCKS), course.grade(CLOCKS, **options))) == 3
    assert len([*course.results.glob(".records/*.sqlite")]) == 1


def test_a_changed_reference_fails_what_passed(course):
    assert course.grade(RIGHT)["negate"].status == "passed"
    course.edit("solutions/steps/apart.py", "-x", "-x - 1")
    assert course.grade(RIGHT)["negate"].status == "failed"


@pytest.mark.parametrize(
    "code",
    [
        "from steps import sign\ndef negate(x):\n    return sign * x\n",
        "def negate(x):\n    return __import__('st' + 'eps').sign * x\n",
    ],
)
def test_a_file_follows_what_it_imports(course, code):
    files, without = RIGHT | {"apart.py": code}, {"apart.py": code}
    with course.grading() as grade:
        for sign, is_sent in ((-1, False), (-1, True), (1, True), (-1, True), (-1, False)):
            sent = (
                files | {"steps.py": f"{RIGHT['steps.py']}sign = {sign}\n"} if is_sent else without
            )
            assert (grade(sent)["negate"].status == "passed") == (is_sent and sign == -1)


def test_one_file_cannot_help_another_that_does_not_import_it(course):
    files = RIGHT | {
        "steps.py": RIGHT["steps.py"] + "import math\nmath.e = -1\n",
        "apart.py": "import math\ndef negate(x):\n    return math.e * x\n",
    }
    assert course.grade(files)["negate"].status == "failed"


def swap_values(path):
    with sqlite3.connect(path) as database:
        database.execute("UPDATE kept SET value = (SELECT max(value) FROM kept)")
    database.close()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: None,
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_bytes(b"not a database" * 99),
        lambda path: (path.unlink(), path.mkdir()),
        swap_values,
    ],
)
def test_a_cache_in_any_state_gives_the_results_of_none(course, damage):
    wrong = {
        "steps.py": "def double(x):\n    return 3 * x\n",
        "apart.py": "def negate(x): return +x",
    }
    expected = course.grade(RIGHT | wrong, caches=NO_CACHES)
    assert [r.score for r in expected.values()] == [0.5, 2, 0]
    assert course.grade(RIGHT | wrong) == expected
    assert len(paths := [*course.folder.parent.rglob("*.sqlite")]) == 2
    for path in paths:
        assert [stat.S_IMODE(p.stat().st_mode) for p in (path, path.parent)] == [0o600, 0o700]
        damage(path)
    assert course.grade(RIGHT | wrong) == expected


def test_known_mistakes_run_once_for_all_processes(course, tmp_path):
    log = tmp_path / "runs"
    noisy = f"3 * x + 0 * open('{log}', 'ab', 0).write(b'.')"
    course.edit("solutions/steps/mistakes.yaml", "3 * x", noisy)
    caches = cache_folders(course.assignment)
    with Engine(build_bundle(course.assignment), "none", caches=caches) as engine:
        engine.fill_cache()
    assert log.read_text() == "."
    thrice = {"steps.py": "def double(x):\n    return x + x + x\n"}
    assert course.grade(thrice, caches=caches)["double"].mistake == "thrice"
    assert log.read_text() == "."


def test_student_code_cannot_read_a_cache(course, tmp_path):
    caches = CacheFolders(tmp_path / "one", tmp_path / "other")
    for folder in vars(caches).values():
        Cache(folder).put(b"", 0)
        prying = f"import os\ndef negate(x):\n    os.listdir('{folder}')\n    return -x\n"
        assert course.grade({"apart.py": prying}, caches=caches)["negate"].status == "error"


def test_a_hang_is_waited_for_once_whoever_calls_it(course):
    slow = "import time\ndef double(x):\n    time.sleep(9)\n"
    with course.grading(limits=Limits(seconds=3)) as grade:
        grade(RIGHT)
        for most_seconds in (6, 3):
            start = time.monotonic()
            results = grade(RIGHT | {"steps.py": slow})
            assert time.monotonic() - start < most_seconds
            assert [result.score for result in results.values()] == [0, 2, 2]


def test_a_caller_of_a_hang_that_needs_its_own_version_keeps_its_points(course):
    files = RIGHT | {
        "steps.py": "def double(x, twice=False):\n    while not twice: pass\n    return 4 * x\n",
        "more.py": "import steps\ndef quadruple(x):\n    return steps.double(x, True)\n",
    }
    results = course.grade(files, limits=Limits(seconds=0.5))
    assert [result.status for result in results.values()] == ["timeout", "passed", "passed"]

"""What `import` makes of other layouts, and what it refuses."""

import ast

import pytest

from autograder.course.model import load_course
from autograder.course.stubs import stub_of
from autograder.errors import UserError
from autograder.importing.entries import add_to_course
from autograder.importing.hiding import split_tests
from autograder.importing.reading import read_draft
from autograder.importing.scaffolds import first_assignment
from tests.importing.homework import FOLDER, cell, lab, notebook, write

ADD = "def add(a, b):\n    total = a + b\n    return total\n"


def draft_of(tmp_path, files, given=(), hidden=()):
    return read_draft(write(tmp_path / "source", files), "hw", given, hidden)


def check_of(module):
    return f"from {module} import add\ndef test_add():\n    assert add(1, 2) == 3\n"


@pytest.mark.parametrize(
    "files",
    [
        {"calc.py": ADD, "calc_test.py": check_of("calc")},
        {"calc.py": ADD, "tests.py": check_of("calc").replace("import add", "import *")},
        {"src/calc.py": ADD, "test/test_calc.py": check_of("src.calc")},
        {
            "src/app/calc.py": ADD,
            "src/app/__init__.py": "from .calc import add",
            "test_a.py": check_of("app"),
        },
        {"calc.py": "def add(a, b): pass", "solution/calc.py": ADD, "test_a.py": check_of("calc")},
        {"calc_solution.py": ADD, "test_a.py": check_of("calc")},
        {"calc.py": "\ufeff" + ADD.replace("\n", "\r\n"), "test_a.py": check_of("calc")},
        {"calc.py": ADD.replace("    ", "\t"), "test_a.py": check_of("calc")},
        {"calc.py": ADD.replace(":\n", ":\n    '''\n    >>> add(1, 2)\n    3\n    '''\n")},
        {
            "calc.py": ADD,
            "tests/__init__.py": "",
            "tests/cases.py": "PAIR = 1, 2",
            "tests/test_a.py": "import calc\nfrom .cases import PAIR\n"
            "def test_sum():\n    assert calc.add(*PAIR) == 3\n",
        },
    ],
)
def test_layouts(tmp_path, files):
    draft = draft_of(tmp_path, files)
    assert {name: (e.file, e.points) for name, e in draft.exercises.items()} == {
        "add": ("calc.py", 1)
    }
    assert "total" in draft.solutions["calc.py"]
    stub = ast.parse(stub_of(draft.solutions["calc.py"], "calc.py"))
    assert ast.unparse(stub.body[0].body[-1]) == "raise NotImplementedError"


GAME = """\
ONES, GAME = 1, 0
LIMIT = 6 * 7


class BadRoll(ValueError):
    def __init__(self, roll):
        self.roll = roll


def game(dice):
    return 50


def converter(factor):
    return lambda self: self.total * factor


def score(dice, category):
    if not dice:
        raise BadRoll(dice)
    return game(dice) if category == GAME else dice.count(category)


class Card:
    doubled = converter(2718)

    def __init__(self, total):
        self.total = total
"""
GAME_TESTS = """\
import pytest
import game

def test_ones():
    assert game.score([1, 1], game.ONES) == 2

def test_game():
    assert game.score([2] * 5, game.GAME) == 50

def test_bad_roll():
    with pytest.raises(game.BadRoll):
        game.score([], game.ONES)

def test_limit():
    assert game.LIMIT == 42

def test_doubled():
    assert game.Card(1).doubled() > 2
"""


def test_a_test_goes_to_the_code_that_it_runs_and_not_to_a_name_that_it_mentions(tmp_path):
    draft = draft_of(tmp_path, {"game.py": GAME, "game_test.py": GAME_TESTS})
    assert {name: e.points for name, e in draft.exercises.items()} == {
        "LIMIT": 1,
        "score": 3,
        "Card": 1,
    }
    stub = stub_of(draft.solutions["game.py"], "game.py")
    assert [word for word in ("def game", "converter", "2718", "6 * 7") if word in stub] == []


def test_a_file_that_students_write_is_always_handed_in(tmp_path):
    check = "from parts import one\n" + check_of("calc").replace("(1,", "(one(),")
    files = {"calc.py": ADD, "parts.py": "def one():\n    return 3 - 2\n", "test_a.py": check}
    with pytest.raises(UserError, match="--given parts.py"):
        draft_of(tmp_path, files)
    draft = draft_of(tmp_path, files | {"test_b.py": check})
    assert {exercise.file for exercise in draft.exercises.values()} == {"calc.py", "parts.py"}


@pytest.mark.parametrize("module", ["helpers", "secret_handshake"])
def test_a_solution_may_have_a_name_that_helpers_or_hidden_tests_have(tmp_path, module):
    files = {f"{module}.py": ADD, f"test_{module}.py": check_of(module)}
    draft = draft_of(tmp_path, files)
    assert (list(draft.solutions), list(draft.public)) == ([f"{module}.py"], [f"test_{module}.py"])


def test_no_test_is_lost_that_checks_what_was_computed_before_it(tmp_path):
    tests = (
        "import unittest\nfrom calc import add\nFIVE = add(2, 3)\n"
        "def test_top():\n    assert FIVE == 5\n"
        "class Sums(unittest.TestCase):\n"
        "    @classmethod\n    def setUpClass(cls):\n        cls.three = add(1, 2)\n"
        "    def test_a(self):\n        assert self.three > 2\n"
        "    def test_b(self):\n        assert self.three < 4\n"
    )
    draft = draft_of(tmp_path, {"calc.py": ADD, "test_a.py": tests})
    assert (draft.exercises["add"].points, draft.left_out) == (3, [])


def test_what_only_a_hidden_cell_uses_stays_hidden(new_course, all_text):
    hidden = "import checker\nassert checker.agrees(add(40, 2), open('key.txt').read())"
    cells = [
        cell("from tools import ZERO\nSTART = int(open('start.txt').read())"),
        cell(ADD.replace("a + b", "a + b + ZERO + START"), id="add", solution=True),
        cell(
            f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS", id="t", grade=True, points=1
        ),
    ]
    files = {"tools.py": "ZERO = 0", "start.txt": "0", "key.txt": "42.000"}
    files["checker.py"] = "def agrees(got, key):\n    return got == float(key)"
    course = new_course()
    course.bring(files | {"lab.ipynb": notebook(cells)})
    text = all_text(course.folder / "exercises")
    assert "ZERO = 0" in text and "42.000" not in text and "agrees" not in text


def test_markers_that_are_there_are_kept(tmp_path):
    marked = ADD.replace(
        "    return total\n", "    # BEGIN SOLUTION\n    return total\n# END SOLUTION\n"
    )
    draft = draft_of(tmp_path, {"calc.py": marked, "test_a.py": check_of("calc")})
    stub = stub_of(draft.solutions["calc.py"], "calc.py")
    assert stub == ADD.replace("return total", "raise NotImplementedError")


def test_what_is_named_as_given_is_released(tmp_path):
    draft = draft_of(tmp_path, FOLDER, given=["util.py", "_total", "Stack._check"])
    stub = stub_of(draft.solutions["stats.py"], "stats.py")
    assert "fsum" in stub and "from util import" in stub and 'IndexError("empty")' in stub
    assert draft.private == [] and "a table" not in stub


def test_tests_can_be_hidden_by_name(tmp_path):
    draft = draft_of(tmp_path, FOLDER, hidden=["TestSorted", "test_pop"])
    public, hidden = draft.public["tests/test_stats.py"], draft.hidden["tests/test_stats_hidden.py"]
    assert b"is_sorted" not in public and b"test_pop" not in public and b"test_mean" not in hidden
    assert draft.exercises["is_sorted"].points == 2


def test_a_hidden_part_takes_its_tables_and_fixtures_along():
    public, hidden = split_tests(
        "import pytest\nSHARED = 1\n# Worked out by hand.\nANSWERS = [4217]\n\n"
        "@pytest.fixture\ndef answers():\n    return ANSWERS\n\n"
        "def test_one():\n    assert SHARED\n    ### BEGIN HIDDEN TESTS\n    assert 9931\n"
        "    ### END HIDDEN TESTS\n\n"
        "class TestMore:\n    @pytest.mark.hidden\n    def test_two(self, answers):\n"
        "        assert answers and SHARED\n",
        lambda name: False,
    )
    assert [word for word in ("4217", "9931", "by hand", "test_two") if word in public] == []
    assert "assert SHARED" in public and "4217" in hidden and "9931" in hidden
    ast.parse(public)


def test_a_test_that_repeats_the_solution_is_hidden(tmp_path):
    own = "from calc import add\n" + ADD.replace("add", "slow")
    own += "def test_same():\n    assert add(1, 2) == slow(1, 2)\n"
    draft = draft_of(tmp_path, {"calc.py": ADD, "test_a.py": check_of("calc"), "test_b.py": own})
    assert list(draft.hidden) == ["test_b.py"]


@pytest.mark.parametrize(
    "files, options, says",
    [
        ({"notes.txt": ""}, {}, "no solution file"),
        ({"calc.py": "def add(:", "test_a.py": check_of("calc")}, {}, "calc.py, line 1"),
        ({"calc.py": ADD + "\0", "test_a.py": check_of("calc")}, {}, "calc.py.*null bytes"),
        ({"a/calc.py": ADD, "b/calc.py": ADD, "test_a.py": check_of("calc")}, {}, "could each be"),
        (
            {"calc.py": "import no_such_library\n" + ADD, "test_a.py": check_of("calc")},
            {},
            "pip install",
        ),
        (FOLDER, {"given": ["_totl"]}, "Did you mean '_total'"),
        (FOLDER, {"hidden": ["test_none"]}, "fits no test"),
        ({"lab.ipynb": lab()}, {"given": ["double"]}, "for a folder"),
        ({"lab.ipynb": lab()[:-30]}, {}, "is damaged"),
        ({"lab.ipynb": lab(root="### BEGIN SOLUTION\nx = 1")}, {}, "has no partner"),
        ({"lab.ipynb": notebook([cell("x = 1", id="a", solution=True)])}, {}, "no test cell"),
    ],
)
def test_refusals(tmp_path, files, options, says):
    with pytest.raises(UserError, match=says):
        draft_of(tmp_path, files, **options)


ENTRY = "old: {folder: old, files: {a.py: {exercises: {f: {points: 1}}}}}"


@pytest.mark.parametrize(
    "text",
    [
        "format: 1",
        "format: 1\nassignments: {}\n",
        f"assignments:  # Ours.\n    {ENTRY}\n\n# The version.\nformat: 1\n",
        f"\ufeffformat: 1\r\nassignments:\r\n  {ENTRY}",
    ],
)
def test_the_entry_is_added_however_the_course_is_laid_out(tmp_path, text):
    (path := tmp_path / "course.yaml").write_bytes(text.encode())
    add_to_course(first_assignment("week-1"), path)
    assert list(load_course(path).assignments) == ["old"] * ("old" in text) + ["week-1"]
    assert path.read_text().count("#") == text.count("#")


def test_nothing_is_overwritten_and_the_bundled_course_is_never_taken(new_course, autograder):
    course = new_course()
    course.run("new", "assignment", "hw")
    assert "ok" in course.run("verify")
    before = (course.folder / "course.yaml").read_text()
    assert "already" in course.bring(FOLDER, status=1)
    assert (course.folder / "course.yaml").read_text() == before
    outside = autograder("import", "source-hw", "--as", "hw", cwd=course.top)
    assert outside.returncode == 1 and "autograder new course" in outside.stderr

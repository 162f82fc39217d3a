"""Assignments as an instructor would bring them: a folder with pytest tests, and a notebook."""

import json

STATS = '''\
"""Small statistics."""
import csv
import math

from util import squares

DIGITS = 3
_WEIGHTS = {"a table": [1, 2, 3]}


class EmptyError(ValueError):
    """There is no data."""


# Adds without losing digits.
def _total(xs):
    return math.fsum(x for x in xs)


def mean(xs):
    """The mean.

    >>> mean([1, 2, 6])
    3.0
    """
    # The guard comes first.
    if not xs:
        raise EmptyError("no data")
    return _total(xs) / len(xs)
    # That is all.


def variance(xs, digits=DIGITS):
    middle = mean(xs)
    return round(_total(squares([x - middle for x in xs])) / len(xs), digits)


def is_sorted(xs): return all(a <= b for a, b in zip(xs, xs[1:]))


def save(xs, path):
    with open(path, "w") as file:
        file.writelines(f"{x}\\n" for x in xs)


def heights():
    with open("data/heights.csv") as file:
        return [float(row["height"]) for row in csv.DictReader(file)]


def greet():
    print(f"Hello, {input('Name? ')}!")


class Stack:
    def __init__(self):
        self._items = []

    def _check(self):
        if not self._items:
            raise IndexError("empty")

    def push(self, item):
        self._items.append(item)

    def pop(self):
        self._check()
        return self._items.pop()


if __name__ == "__main__":
    print(mean([40, 44]))
'''
SQUARES = "def squares(xs):\n    return [x * x for x in xs]\n"
# As a student, who has no util.py, would write it.
RIGHT = STATS.replace("from util import squares\n", SQUARES)

FOLDER = {
    "stats.py": STATS,
    "util.py": SQUARES,
    "README.md": "# Statistics\n",
    "notes.txt": "Not for students.\n",
    "data/heights.csv": "height\n1.5\n2.5\n",
    "conftest.py": """\
import pytest
from stats import Stack


@pytest.fixture
def stack():
    made = Stack()
    made.push(1)
    return made


@pytest.fixture(scope="module")
def sample():
    return [2, 4, 4, 4, 5, 5, 7, 9]
""",
    "tests/test_stats.py": '''\
import unittest

import pytest
import stats
from stats import EmptyError, mean, variance


@pytest.mark.parametrize("xs, wanted", [([1], 1), ([1, 2], 1.5), ([0.1, 0.2], 0.15)])
def test_mean(xs, wanted):
    assert mean(xs) == pytest.approx(wanted)


def test_no_data():
    """No data is refused."""
    with pytest.raises(EmptyError):
        mean([])


def test_variance(sample):
    assert variance(sample) == 4


class TestSorted(unittest.TestCase):
    def test_yes(self):
        for xs in ([], [1, 1, 2], [1, 2, 3]):
            with self.subTest(xs=xs):
                self.assertEqual(stats.is_sorted(xs), True)

    def test_no(self):
        self.assertFalse(stats.is_sorted([2, 1]))


def test_save(tmp_path):
    stats.save([1, 2], tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text() == "1\\n2\\n"


def test_heights():
    assert stats.heights() == [1.5, 2.5]


def test_greet(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt: "Kim")
    stats.greet()
    assert capsys.readouterr().out == "Hello, Kim!\\n"


def test_pop(stack):
    assert stack.pop() == 1
    with pytest.raises(IndexError):
        stack.pop()


@pytest.mark.skip
def test_some_day():
    assert mean([5]) == 0
''',
    "tests/test_hidden.py": '''\
import pytest
from stats import variance


@pytest.mark.parametrize("xs, wanted", [([1, 2, 4], 1.556)])
def test_rounding(xs, wanted):
    """It keeps three digits."""
    assert variance(xs) == wanted
''',
}


def cell(source, kind="code", id=None, **marks):
    fixed = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
    made = {"cell_type": kind, "source": source, "metadata": {}}
    if id:
        made["metadata"]["nbgrader"] = {**fixed, "grade_id": id, **marks}
    return made | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def notebook(cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def lab(**answers):
    """The source notebook, or with `answers` by cell id a student's."""

    def answer(id, source, kind="code", **marks):
        return cell(answers.get(id, source), kind, id, solution=True, **marks)

    def check(id, points, source):
        return cell(source, id=id, grade=True, locked=True, points=points)

    return notebook(
        [
            cell("# Lab one\nDouble a number.", "markdown"),
            cell("%matplotlib inline\nimport math\nnumbers = [3, 1, 2]", id="start", locked=True),
            cell("def close(a, b):\n    return abs(a - b) < 1e-9", id="tools", locked=True),
            answer(
                "double",
                "def double(x):\n    ### BEGIN SOLUTION\n    twice = x + x\n    return twice\n"
                "    ### END SOLUTION",
            ),
            check(
                "double-values",
                3,
                "from nose.tools import assert_equal\nassert_equal(double(2), 4)\n"
                "### BEGIN HIDDEN TESTS\nassert_equal(double(-8.25), -16.5)\n### END HIDDEN TESTS",
            ),
            check("double-text", 1, "assert_equal(double('ab'), 'abab')"),
            answer("first", "### BEGIN SOLUTION\nresult = sorted(numbers)\n### END SOLUTION"),
            check("sorted", 2, "assert result == [1, 2, 3]\nassert close(len(numbers), 3)"),
            answer("second", "numbers.append(9)\nresult = max(numbers) * 1001"),
            check("largest", 2, "assert close(result, 9009)"),
            answer("root", "def root(x):\n    return math.sqrt(abs(x))"),
            check(
                "roots",
                2,
                "### BEGIN HIDDEN TESTS\nassert root(-6.25) == 2.5\n### END HIDDEN TESTS",
            ),
            answer("why", "Because addition commutes.", "markdown", grade=True, points=4),
            cell(
                "Draw it.\n=== BEGIN MARK SCHEME ===\nLabelled axes.\n=== END MARK SCHEME ===",
                "markdown",
                "drawing",
                task=True,
                locked=True,
                points=1,
            ),
        ]
    )


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def changed(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text

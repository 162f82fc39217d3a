import doctest

import pytest

from autograder.course.model import BUNDLED, load_course

FILES = [(a.name, file) for a in load_course(BUNDLED).assignments.values() for file in a.files]


@pytest.mark.parametrize("assignment, file", FILES)
def test_every_docstring_has_a_true_example(course, solution, assignment, file):
    module = solution(assignment, file)
    assert doctest.testmod(module, optionflags=doctest.NORMALIZE_WHITESPACE).failed == 0
    shown = {t.name.split(".")[1] for t in doctest.DocTestFinder().find(module) if t.examples}
    assert {e.name for e in course.assignment(assignment).exercises if e.file == file} <= shown

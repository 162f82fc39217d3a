import doctest
import re

import pytest
import torch
from torch import nn

from autograder.course.model import BUNDLED, load_course

FILES = [(a.name, file) for a in load_course(BUNDLED).assignments.values() for file in a.files]


@pytest.mark.parametrize("assignment, file", FILES)
def test_every_docstring_has_a_true_example(course, solution, assignment, file):
    module = solution(assignment, file)
    assert doctest.testmod(module, optionflags=doctest.NORMALIZE_WHITESPACE).failed == 0
    shown = {t.name.split(".")[1] for t in doctest.DocTestFinder().find(module) if t.examples}
    assert {e.name for e in course.assignment(assignment).exercises if e.file == file} <= shown


@pytest.mark.parametrize("name", load_course(BUNDLED).assignments)
def test_every_example_in_a_handout_is_true_by_itself(course, name):
    handout = (course.assignment(name).exercises_dir / "README.md").read_text(encoding="utf-8")
    for block in re.findall(r"^```pycon\n(.*?)^```", handout, re.M | re.S):
        test = doctest.DocTestParser().get_doctest(block, {"torch": torch, "nn": nn}, name, "", 0)
        assert doctest.DocTestRunner().run(test).failed == 0

import doctest
import re

import pytest
import torch
from torch import nn

from autograder.course.bundle import HANDOUT, read_text
from autograder.course.model import BUNDLED, load_course

FILES = [(a.name, file) for a in load_course(BUNDLED).assignments.values() for file in a.files]


@pytest.mark.parametrize("assignment, file", FILES)
def test_every_docstring_has_a_true_example(course, solution, assignment, file):
    module = solution(assignment, file)
    assert doctest.testmod(module, optionflags=doctest.NORMALIZE_WHITESPACE).failed == 0
    shown = {t.name.split(".")[1] for t in doctest.DocTestFinder().find(module) if t.examples}
    assert {e.name for e in course.assignment(assignment).exercises if e.file == file} <= shown


def test_every_example_in_a_handout_is_true_by_itself(course):
    handouts = (assignment.exercises_dir / HANDOUT for assignment in course.one_or_all(None))
    text = "\n".join(map(read_text, handouts))
    blocks = re.findall(r"^```pycon\n(.*?)^```", text, re.M | re.S)
    assert blocks
    for block in blocks:
        test = doctest.DocTestParser().get_doctest(block, {"torch": torch, "nn": nn}, "", "", 0)
        assert doctest.DocTestRunner().run(test).failed == 0

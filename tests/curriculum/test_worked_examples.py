import doctest
import math

import numpy as np
import pytest
import torch
from torch import nn

from autograder.course.handouts import EXAMPLE, handout_of
from autograder.course.model import BUNDLED, load_course

# What a handout tells its reader to import.
KNOWN = {"math": math, "np": np, "torch": torch, "nn": nn, "F": nn.functional}
FILES = [(a.name, file) for a in load_course(BUNDLED).assignments.values() for file in a.files]


@pytest.mark.parametrize("assignment, file", FILES)
def test_every_docstring_has_a_true_example(course, solution, monkeypatch, assignment, file):
    monkeypatch.chdir(course.assignment(assignment).exercises_dir)  # An example may read data.
    module = solution(assignment, file)
    assert doctest.testmod(module, optionflags=doctest.NORMALIZE_WHITESPACE).failed == 0
    shown = {t.name.split(".")[1] for t in doctest.DocTestFinder().find(module) if t.examples}
    assert {e.name for e in course.assignment(assignment).exercises if e.file == file} <= shown


@pytest.mark.parametrize("name", load_course(BUNDLED).assignments)
def test_every_example_in_a_handout_is_true_by_itself(course, name):
    blocks = EXAMPLE.findall(handout_of(course.assignment(name)))
    assert blocks
    for block in blocks:
        test = doctest.DocTestParser().get_doctest(block, dict(KNOWN), "", "", 0)
        assert doctest.DocTestRunner().run(test).failed == 0

"""A learner who follows the handouts meets each exercise, and each call before it is needed."""

import pytest

from autograder.course import handouts
from autograder.course.bundle import read_solutions
from autograder.course.model import BUNDLED, load_course

NAMES = list(load_course(BUNDLED).assignments)
PLAIN_PYTHON = {name for kind in (list, dict, str) for name in dir(kind)} - {"sort", "split"}


@pytest.mark.parametrize("name", NAMES)
def test_each_section_ends_in_its_exercise_in_the_courses_order(course, name):
    assignment = course.assignment(name)
    _opening, *sections = handouts.split_at_headings(handouts.handout_of(assignment))
    endings = [part.splitlines()[-1] for part in sections if not part.startswith("## Rules\n")]
    assert [line.partition(", about")[0] for line in endings] == [
        f"> **Exercise:** `{each.name}` in `{each.file}`" for each in assignment.exercises
    ]
    assert all(map(handouts.EXERCISE_LINE.fullmatch, endings))


@pytest.mark.parametrize("name", NAMES)
def test_every_call_is_taught_before_its_exercise(course, name):
    assignment = course.assignment(name)
    primer = handouts.sections_of(course.assignment("tensors")) if name != "tensors" else {}
    examples = [example for section in primer.values() for example in section.examples]
    given = "".join(read_solutions(assignment).values())
    sections, untaught = handouts.sections_of(assignment), {}
    for exercise, calls in handouts.reference_calls(assignment).items():
        examples += sections[exercise].examples if exercise in sections else []
        taught = PLAIN_PYTHON.union(*map(handouts.calls_in_example, examples))
        library = {c for c in calls if f"def {c}(self" not in given and f"self.{c} =" not in given}
        if library - taught:
            untaught[exercise] = sorted(library - taught)
    assert not untaught, untaught


def test_the_calls_of_a_reference_are_found(course):
    calls = handouts.reference_calls(course.assignment("rnn"))
    assert calls["scalar_rnn"] == {"math.tanh", "append"}
    assert {"stack", "where", "tanh"} <= calls["batched_rnn"]

"""Each check of `verify` fails when it should."""

import pytest

from autograder.course.bundle import build_bundle
from autograder.kit.recording.inputs import Rng


def faults(course):
    return "\n".join(course.verify().faults.values())


def test_a_sound_course_has_no_fault(own_course):
    own_course.generate()
    report = own_course.verify()
    assert report.faults == {}
    assert report.closest_correct[0] < 1 < report.closest_wrong[0]


@pytest.mark.parametrize(
    "file, old, new, said",
    [
        ("mistakes.yaml", "x.flip(2)", "x.flip(-2)", "passes every test"),
        ("mistakes.yaml", "x.flip(2)", "x.flop(1)", "is not named as itself"),
        ("mistakes.yaml", "x.flip(2)", "x * 1", "Returning the input earns"),
        ("correct.yaml", "dim=1", "dim=0", "is correct but fails"),
        ("test_steps.py", "(3, 3, 3)", "(3, 1, 3)", "Returning the input earns"),
        ("test_steps.py", ".assert_match(", ".assert_form(", "no test that earns points"),
        ("steps.py", "    ### BEGIN", "    return x.flip(-2)\n    ### BEGIN", "The stub of"),
        ("README.md", "# Steps", "# Steps\n\n    return x.flip(1)", "holds code from the solution"),
    ],
)
def test_a_fault_is_found(own_course, file, old, new, said):
    own_course.edit(file, old, new)
    own_course.generate()
    assert said in faults(own_course)


@pytest.mark.parametrize(
    "file, old, new, stale",
    [
        ("steps.py", "Reverse the order", "Turn round the order", "steps.py"),
        ("test_steps.py", "(2, 3, 4)", "(2, 5, 4)", "expected.npz"),
        ("course.yaml", "points: 2", "points: 3", "expected.spec.json"),
    ],
)
def test_drift_is_found(own_course, file, old, new, stale):
    own_course.generate()
    own_course.edit(file, old, new)
    assert f"{stale} is out of date" in faults(own_course)


def test_a_mistake_that_passes_on_a_further_seed_is_found(own_course):
    seed = build_bundle(own_course.assignment).seed
    first = Rng(f"{seed} test_steps.py::TestReverseSteps::test_values[2-3-4]").array(1)[0]
    own_course.edit("mistakes.yaml", "x.flip(2)", f"x.flip(2 if x[0, 0, 0] == {first} else 1)")
    assert "passes every test on a secret seed" not in str(own_course.verify(1).faults)
    assert "passes every test on a secret seed" in str(own_course.verify(2).faults)


def test_mistakes_with_equal_results_are_both_named(own_course):
    twin = '  - {id: twin, credit: 0.2, explanation: Twin., edits: [{"x.flip(1)": "x.flip(-1)"}]}\n'
    own_course.edit("mistakes.yaml", "reverse_steps:\n", f"reverse_steps:\n{twin}")
    assert own_course.verify(1).ties == {("reverse-wrong-axis", "twin")}

"""Results are compared whole, and what cannot be compared or honoured is said."""

import json
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest
import torch

from autograder.kit.explaining.findings import describe
from autograder.kit.judging.compare import first_difference
from autograder.kit.recording.inputs import Rng
from autograder.kit.recording.recorder import Recorder
from autograder.kit.recording.values import MOST_VALUES
from autograder.kit.records import Record, decode, encode

RIGHT = "def reverse_steps(x): return x.flip(1)\n"
MATCH = 'reference.assert_match(output=student.reverse_steps(rng.tensor(B, T, D)), axes="BTD")'
WORDS = [f"word{number}" for number in range(40_000)]


@dataclass
class Pair:
    first: object
    second: object


def said(expected, yours):
    """The message, or "" if the two match."""

    def record(value, takes_notes):
        recorder = Recorder(Rng("seed"), takes_notes, False, MOST_VALUES, None)
        recorder.assert_match(result=value)
        return Record(recorder.entries)

    right, record = record(expected, True), decode(encode(record(yours, False)))
    assert not any(entry.notes.unchecked for entry in right.entries)
    difference = first_difference(record, right)
    return (
        " ".join(" ".join(describe(difference, record, right, "f")).split()) if difference else ""
    )


@pytest.mark.parametrize(
    "expected, yours, message",
    [
        ({"a": 1}, {}, "wrong keys. missing 'a'"),
        ({"a": 1}, {"a": 1, "b": 2}, "not expected 'b'"),
        ({"a": {"b": [1.0, 2.0]}}, {"a": {"b": [1.0, 2.5]}}, "result['a']['b']"),
        ([{"w": torch.ones(2)}], [{"w": torch.zeros(2)}], "result[0]['w']"),
        ({1, 2}, {1, 3}, "missing 2 not expected 3"),
        ({("a", 1)}, {("a", 2)}, "missing ('a', 1)"),
        ({0.5, 1.5}, {0.5, 1.6}, "wrong values"),
        (b"abc", b"abd", "character 4"),
        (1 + 2j, 1 - 2j, "wrong values"),
        (torch.tensor([1j]), torch.tensor([2j]), "wrong values"),
        (torch.tensor([1j]), torch.tensor([0.0]), "the dtype float32"),
        (np.array([1j]), np.array([2j]), "wrong values"),
        ([5, 9, 50256], [6, 8, 50257], "50257"),
        ([0.5, 50256], [0.9, 50256], "wrong values"),
        (2**60, 2**60 + 1, "character 18"),
        ([10**400], [10**400 + 1], "character 400"),
        (torch.tensor([2**60]), torch.tensor([2**60 + 1]), "character 18"),
        ("a" * 500 + "b", "a" * 500 + "c", "character 500"),
        ("a" * 201, "a" * 200, "character 200"),
        (np.array(["a", "b"]), np.array(["a", "c"]), "first differs"),
        (WORDS, [*WORDS[:-1], "other"], "other"),
        (Pair(1, "a"), Pair(1, "b"), "'b'; expected 'a'"),
        (torch.zeros(600, 600), torch.zeros(600, 600).fill_diagonal_(1), "result[0, 0] is 1"),
        (torch.eye(2).to_sparse(), (2 * torch.eye(2)).to_sparse(), "wrong values"),
    ],
    ids=range(24),
)
def test_a_wrong_result_is_found_and_told(expected, yours, message):
    assert said(expected, expected) == ""
    assert message in said(expected, yours)


@pytest.mark.parametrize(
    "expected, yours",
    [
        ({"a": 1.0, "b": 2}, {"b": np.int64(2), np.str_("a"): 1.0000001}),
        ({1, 2}, {2.0, np.int64(1)}),
        ({0.3}, {0.1 + 0.2}),
        ([0, 0.5], [1e-9, Fraction(1, 2)]),
    ],
)
def test_an_equal_result_in_another_form_passes(expected, yours):
    assert said(expected, yours) == ""


def graded(course, autograder, **answers):
    """What the command printed, and the scores."""
    for student, source in answers.items():
        course.write(f"class/{student}/steps.py", source)
    done = autograder("grade", "steps", "class", "--out", "out", "--jobs", 1, cwd=course.folder)
    assert done.returncode == 0, done.stderr
    paths = (course.folder / f"out/students/{student}/result.json" for student in answers)
    return " ".join(done.stdout.split()), [json.loads(p.read_bytes())["score"] for p in paths]


def test_millions_of_values_are_compared_in_grading(own_course, autograder):
    own_course.edit("test_steps.py", "(2, 3, 4), (3, 3, 3)", "(2, 3, 400_000), (3, 3, 300_000)")
    own_course.edit("mistakes.yaml", "credit: 0.4", "credit: 0")
    nearly = "def reverse_steps(x):\n    y = x.flip(1); y[-1, -1, -1] += 1; return y\n"
    assert graded(own_course, autograder, right=RIGHT, nearly=nearly)[1] == [2, 0]


def test_what_cannot_be_recorded_or_honoured_is_named_and_a_skip_is_honoured(
    own_course, autograder
):
    more = f"""{MATCH}
        reference.assert_match(model=torch.nn.ReLU())

    @pytest.mark.skip
    def test_skipped(self, student, reference):
        assert False

    @pytest.mark.xfail
    def test_expected_to_fail(self, student, rng, reference):
        reference.assert_form(output=student.reverse_steps(rng.tensor(1, 1, 1)))

    def setup_method(self):
        pass"""
    own_course.edit("test_steps.py", MATCH, more)
    own_course.edit("test_steps.py", "import pytest", "import pytest, torch")
    own_course.generate()
    report = own_course.verify(1)
    printed, scores = graded(own_course, autograder, right=RIGHT)
    assert scores == [2]
    (fault,) = report.faults
    assert "cannot record 'model'" in fault and "Wrong answers to reverse_steps may pass" in printed
    for ignored in ("without the xfail mark", "and 1 more without the setup function"):
        assert ignored in " ".join(report.notes) and ignored in printed

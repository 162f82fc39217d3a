"""The idea is worth three quarters, and being named never costs points."""

import re

import pytest

from autograder.authoring.bench import Bench
from autograder.course.bundle import build_bundle
from autograder.errors import UserError
from autograder.kit.release import Release
from autograder.reports.feedback import feedback_fragment

ATTENTION = "scaled_dot_product_attention"
TEXTBOOK_ATTENTION = """def scaled_dot_product_attention(q, k, v, mask=None):
    scores = q @ k.mT / math.sqrt(q.size(-1))
    weights = (scores if mask is None else scores.masked_fill(mask, -1e9)).softmax(-1)
    return weights @ v, weights"""
RNN_IN_LOOPS = """def batched_rnn(x, W_x, W_h, h0=None, lengths=None):
    states, last = torch.zeros(*x.shape[:2], len(W_h)), torch.zeros(len(x), len(W_h))
    for row, steps in enumerate(x):
        h = torch.zeros(len(W_h)) if h0 is None else h0[row]
        for t, step in enumerate(steps if lengths is None else steps[: lengths[row]]):
            states[row, t] = h = torch.tanh(step @ W_x + h @ W_h)
        last[row] = h
    return states, last"""
EDGE_TEST = '''
    @pytest.mark.edge
    def test_one_step(self, student, rng, reference):
        """One step stays as it is."""
        reference.assert_match(output=student.reverse_steps(rng.tensor(2, 1, 4)))

    def test_device(self, student, rng, reference, device):
        """It works on the input's device."""
        reference.assert_match(output=student.reverse_steps(rng.tensor(2, 3, 4, device=device)))
'''


def test_the_textbook_fill_fails_only_edges(attention):
    marks = attention(TEXTBOOK_ATTENTION)
    assert list(marks.lost) == [ATTENTION] and marks.lost[ATTENTION] >= 0.75
    assert marks[ATTENTION].fails_only_edges and "This is an edge case" in marks[ATTENTION].message


def test_the_textbook_fill_passes_the_core_tests_on_every_seed(attention):
    bench = Bench(attention.bundle)
    files = attention.files(TEXTBOOK_ATTENTION)
    for seed in map(str, range(12)):
        verdicts = {verdict.exercise: verdict for verdict in bench.verdicts(files, seed)}
        assert verdicts[ATTENTION].fails_only_edges, seed


def test_an_rnn_that_is_right_in_float32_keeps_three_quarters(marker):
    right = marker("rnn")(RNN_IN_LOOPS)["batched_rnn"]
    assert 5.25 <= right.score < 7 and "dtype=x.dtype" in right.message
    wrong = marker("rnn")(RNN_IN_LOOPS.replace("steps[: lengths[row]]", "steps"))["batched_rnn"]
    assert wrong.score < 3.5 and not wrong.fails_only_edges


def test_a_time_out_in_an_edge_test_costs_that_test_alone(attention):
    hang = "while x.dtype == torch.float16: pass\n    powers = shifted.exp()"
    marks = attention(edits={"powers = shifted.exp()": hang})
    assert (
        marks.lost == {"softmax": pytest.approx(1 - 0.25 / 7, abs=1e-3)}
        and marks["softmax"].status == "timeout"
    )


def test_a_core_fault_is_told_before_a_wrong_dtype(attention):
    marks = attention(edits={"reshape(B, T, N * d)": "reshape(B, T, N * d).float() * 3"})
    assert "3 times what it should be" in marks["merge_heads"].message


def test_every_bundled_exercise_has_edge_tests(course):
    for assignment in course.one_or_all(None):
        tests = Release(assignment.exercises_dir).tests
        assert {t.exercise for t in tests if t.edge} == {e.name for e in assignment.exercises}


def share_for(course, body):
    bench = Bench(build_bundle(course.assignment))
    source = {"steps.py": f"import torch\ndef reverse_steps(x):\n    {body}"}
    return bench.verdicts(source, "seed")[0].score / 2


def with_edges(course):
    course.edit("test_steps.py", 'axes="BTD")\n', f'axes="BTD")\n{EDGE_TEST}')
    return course


# Three core tests and one edge test. A core test with an edge fault is one more failed edge test.
@pytest.mark.parametrize(
    "body, share",
    [
        ("return x", 0),
        ("return x.flip(1).squeeze(1)", 0.75),
        ("return x.flip(1).float()", 0.75),
        ("return x.flip(1) @ torch.eye(x.shape[2])", 0.75),
        ("return x.flip(1) + torch.zeros(x.shape, dtype=x.dtype)", 0.75 + 0.25 / 2),
        ("y = x.flip(1); x.zero_(); return y", 0.75),
        ("y = (x * x).flip(1) / x.flip(1); x += 1; return y", 0.75),
        ("return x.flip(1) * (len(x) == 2)", 2 / 3),
        ("return x.flip(1) @ torch.ones(x.shape[2], x.shape[2])", 0),
    ],
)
def test_the_share_of_the_points(own_course, body, share):
    assert share_for(with_edges(own_course), body) == pytest.approx(share)


def test_the_edge_share_is_the_courses_and_needs_an_edge_test(own_course):
    assert share_for(own_course, "return x.flip(1).float()") == 0
    with_edges(own_course).edit("course.yaml", "format: 1", "format: 1\nedge_share: 0.1")
    assert share_for(own_course, "return x.flip(1).float()") == pytest.approx(0.9)


@pytest.mark.parametrize(
    "price, share", [("credit: 0.4", 0.4), ("severity: major", 0.5), ("severity: minor", 0.8)]
)
def test_a_severity_is_the_least_and_a_credit_is_exact(own_course, price, share):
    own_course.edit("course.yaml", "format: 1", "format: 1\nseverities: {major: 0.4, minor: 0.8}")
    own_course.edit("mistakes.yaml", "credit: 0.4", price)
    own_course.edit("mistakes.yaml", "x.flip(2)", "x.flip(len(x) - 1)")
    assert share_for(own_course, "return x.flip(len(x) - 1)") == share


@pytest.mark.parametrize(
    "price, said",
    [
        ("severity: Minor", "Did you mean 'minor'"),
        ("severity: minor\n    credit: 0.4", "either a severity or a credit"),
        ("credit:", "either a severity or a credit|valid number"),
    ],
)
def test_a_bad_severity_is_refused(own_course, price, said):
    own_course.edit("course.yaml", "format: 1", "format: 1\nseverities: {minor: 0.8}")
    own_course.edit("mistakes.yaml", "credit: 0.4", price)
    with pytest.raises(UserError, match=said):
        build_bundle(own_course.assignment)


def test_no_bundled_mistake_has_a_credit_of_its_own(course):
    specs = (Release(assignment.exercises_dir).spec for assignment in course.one_or_all(None))
    mistakes = [m for spec in specs for e in spec.exercises.values() for m in e.mistakes]
    assert mistakes and all(mistake.credit_is_least for mistake in mistakes)


def test_the_feedback_page_tells_a_core_fault_before_an_edge_case(attention):
    marks = attention(edits={"x - x.amax(dim=dim, keepdim=True)": "x", "n j > i": "n j >= i"})
    page = feedback_fragment(list(marks.values()), {})
    assert re.findall(r'id="ag-(\w+)"', page)[:2] == ["causal_mask", "softmax"]


@pytest.mark.parametrize("side", [128, 512])
def test_a_mistake_earns_as_at_home_even_if_its_result_is_too_large_to_send(attention, side):
    table = f"torch.ones({side}, {side}, dtype=torch.bool, device=device).triu(1)"
    files = attention.files(edits={"return j > i + S - T": f"return {table}"})
    graded = attention.grade(files)["causal_mask"]
    (at_home,) = Bench(attention.bundle).verdicts(files, "1", ["causal_mask"])
    assert graded.mistake == "mask-table-not-cut" and graded.score == at_home.score == 2

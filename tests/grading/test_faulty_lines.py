"""The line that a failure points at, and the share of a slip, in confined grading."""

from dataclasses import replace

import pytest

from autograder.course.bundle import build_bundle
from autograder.grading.engine import Engine
from benchmarks.answers import right_answer
from tests.grading.conftest import Marker


@pytest.fixture(scope="module")
def uncatalogued(course):
    """Grades `attention` as if nobody had listed a mistake."""
    bundle = build_bundle(course.assignment("attention"))
    exercises = {name: replace(e, mistakes=[]) for name, e in bundle.spec.exercises.items()}
    bundle = replace(bundle, spec=replace(bundle.spec, exercises=exercises), mistakes={})
    with Engine(bundle) as engine:
        yield Marker(bundle, engine)


def pointed_at(files, result):
    return files[result.line_file].split("\n")[result.line - 1].strip()


def graded(marker, exercise, *definitions, edits=None):
    files = marker.files(*definitions, edits=edits)
    marks = marker.grade(files)
    assert marks.lost.keys() == {exercise}
    assert [name for name, result in marks.items() if result.line] in ([], [exercise])
    return files, marks[exercise]


@pytest.mark.parametrize(
    "exercise, old, new",
    [
        ("softmax", "powers / powers.sum", "powers - powers.sum"),
        ("softmax", "x.amax(dim=dim, keepdim=True)", "x.max(dim=dim, keepdim=True)"),
        ("causal_mask", "return j > i", "return j < i"),
        ("scaled_dot_product_attention", "math.sqrt(q.shape[-1])", "q.shape[-1]"),
        ("scaled_dot_product_attention", "softmax(scores, dim=-1)", "softmax(scores, dim=-2)"),
        ("split_heads", "D // n_heads", "D / n_heads"),
        ("MultiHeadAttention", "self.v_proj(source)", "self.k_proj(source)"),
        ("MultiHeadAttention", "self.out_proj(merge", "out_proj(merge"),
        ("merge_heads", "return x.transpose(1, 2).reshape", "x.transpose(1, 2).reshape"),
    ],
)
def test_a_slip_gets_its_line_and_its_share_with_no_catalogue(uncatalogued, exercise, old, new):
    files, result = graded(uncatalogued, exercise, edits={old: new})
    assert new in pointed_at(files, result)
    assert (result.slips, result.score / result.max_score) == (1, pytest.approx(0.6))
    assert f"Look at line {result.line} of attention.py:" in result.message
    assert old not in result.message.replace(new, "")


def test_numpy_and_plain_python_are_traced_too(marker):
    files, result = graded(
        marker("rnn"),
        "rnn_step",
        "def rnn_step(x, h, W_x, W_h):\n    a = np.dot(x, W_x)\n    b = np.dot(h, W_h)\n"
        "    total = np.arctan(np.sinh(a + b))\n    return total",
    )
    assert "arctan" in pointed_at(files, result)
    assert (result.slips, result.score) == (0, 0)
    assert "probably at line" in result.message and "That is a guess" in result.message


def test_a_known_mistake_keeps_its_explanation_and_gains_its_line(attention):
    files, result = graded(attention, "causal_mask", edits={"return j > i": "return j >= i"})
    assert result.mistake == "mask-blocks-diagonal" and "Likely cause" in result.message
    assert "j >= i" in pointed_at(files, result)
    assert "Smallest input that shows it:\n    causal_mask(" in result.message


def test_two_slips_keep_the_square_and_the_first_is_told(marker):
    block = marker("transformer_block")
    code = """class TransformerBlock(nn.Module):
    def __init__(self, d_model=512, n_heads=8, d_ff=2048, dropout=0.1):
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(d_model), nn.LayerNorm(d_model)
        self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout)
        layers = nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model)
        self.ffn = nn.Sequential(*layers)
        self.drop = nn.Dropout(dropout)

    def forward(self, x, attn_mask=None):
        h = self.norm1(x)
        x = x + self.drop(self.attn(h, h, h, attn_mask=attn_mask)[0])
        return x + self.drop(self.ffn(self.norm1(x)))"""
    files = block.files(code)
    result = block.grade(files)["TransformerBlock"]
    assert (result.slips, result.score) == (2, pytest.approx(12 * 0.36))
    assert "MultiheadAttention" in pointed_at(files, result)
    assert "batch" in result.mistake and "two slips" in result.message


def test_a_callers_slip_counts_beside_a_faulty_callee(uncatalogued):
    edits = {"powers / powers": "powers * powers", "self.v_proj(source)": "self.q_proj(source)"}
    files = uncatalogued.files(edits=edits)
    marks = uncatalogued.grade(files)
    assert marks.lost == pytest.approx({"softmax": 0.6, "MultiHeadAttention": 0.6})
    assert "self.q_proj(source)" in pointed_at(files, marks["MultiHeadAttention"])


def test_a_crash_is_no_lack_of_effort_though_every_result_is_the_input(marker):
    code = """def dropout(x, p, training):
    if not training or p == 0:
        return x
    return x * (torch.rand_lik(x) >= p) / (1 - p)"""
    assert graded(marker("transformer_block"), "dropout", code)[1].score == 3


def test_a_repair_must_obey_the_bans(uncatalogued):
    """`x.softmax(dim)` is one word away."""
    _files, result = graded(uncatalogued, "softmax", "def softmax(x, dim=-1): return x.cumsum(dim)")
    assert (result.slips, result.score) == (0, 0)
    code = "def softmax(x, dim=-1): return (1 * x).sigmoid(dim)"
    assert graded(uncatalogued, "softmax", code)[1].score == 0


@pytest.mark.parametrize("name", ["rnn", "attention", "transformer_block", "training"])
def test_answers_in_another_style_get_full_marks_and_no_line(marker, name):
    marks = marker(name).grade(right_answer("first", name))
    assert marks.lost == {} and not any(result.line for result in marks.values())


class TestOwnCourse:
    """A one-line exercise, with tests of its own and almost no catalogue."""

    @staticmethod
    def grade(own_course, body):
        source = f"import torch\n\ndef reverse_steps(x):\n    {body}\n"
        with Engine(build_bundle(own_course.assignment)) as engine:
            (result,) = engine.grade({"steps.py": source.encode()})
        return result

    def test_no_effort_gets_nothing_though_it_is_one_change_away(self, own_course):
        own_course.edit("steps.py", "x.flip(1)", "x.flip(-1)")
        own_course.write("solutions/steps/mistakes.yaml", "format: 2\n")
        for body in ("return x", "return x.flip(-1) * 0"):
            result = self.grade(own_course, body)
            assert (result.slips, result.line, result.score) == (1, 4, 0)

    def test_an_exact_credit_holds_and_the_course_sets_the_share(self, own_course):
        own_course.edit("course.yaml", "format: 1", "format: 1\nslip_share: 0.75")
        assert self.grade(own_course, "return x.flip(2)").score == 0.8
        assert self.grade(own_course, "return x.flip(0)").score == 1.5

    def test_a_repair_that_fails_a_hidden_test_earns_nothing(self, own_course):
        own_course.write(
            "solutions/steps/test_hidden.py",
            "import pytest\n\n@pytest.mark.exercise('reverse_steps')\n"
            "def test_long(student, rng, reference):\n"
            "    reference.assert_match(output=student.reverse_steps(rng.tensor(2, 9, 2)))\n",
        )
        result = self.grade(own_course, "return x[:, :5].flip(0)")
        assert (result.slips, result.score) == (0, 0)

    def test_a_search_that_dies_is_reported(self, own_course):
        body = "'__tracer__' in globals() and __import__('os')._exit(1); return x.flip(0)"
        result = self.grade(own_course, body)
        assert result.search_was_cut_short and "could not be finished" in result.message

"""A caller is judged on its own code, whatever is wrong with what it calls."""

import ast
import random
from dataclasses import replace

import pytest

from autograder.course.bundle import build_bundle
from autograder.course.edits import edited
from autograder.course.excerpts import excerpt
from autograder.grading.engine import Engine
from benchmarks.wrong_answers import graded, variant, wrongly_charged

ATTENTION, LAYER = "scaled_dot_product_attention", "MultiHeadAttention"
LAST_LINE = "return powers / powers.sum(dim=dim, keepdim=True)"
NO_SCALE = {" / math.sqrt(q.shape[-1])": ""}
UNSTARTED = "def {}(*args, **kwargs):\n    raise NotImplementedError"


@pytest.mark.parametrize(
    "old, new",
    [
        (LAST_LINE, "return powers"),
        (LAST_LINE, "return powers / (powers.sum(dim=dim, keepdim=True) + 1e-4)"),
        (LAST_LINE, "return powers - powers.sum(dim=dim, keepdim=True)"),
        (LAST_LINE, "powers /= powers.sum(dim=dim, keepdim=True); return powers"),
        ("x.amax(dim=dim, keepdim=True)", "x.max(dim=dim, keepdim=True)"),
        (LAST_LINE, "return (powers"),
        (LAST_LINE, "while True: pass"),
        (LAST_LINE, "import os; os._exit(0)"),
        (LAST_LINE, "raise NotImplementedError"),
        (LAST_LINE, "import scipy.special; return scipy.special.softmax(x, dim)"),
        ("def softmax(", "def soft_max("),
    ],
)
def test_a_fault_in_softmax_costs_softmax_alone(attention, old, new):
    marks = attention(edits={old: new})
    assert list(marks.lost) == ["softmax"]
    assert "passes with a correct softmax standing in" in marks[LAYER].message


def test_attention_that_needs_a_mask_does_not_cost_the_layer(attention):
    marks = attention(edits={"if mask is not None:\n        # A row": "if True:\n        # A row"})
    assert list(marks.lost) == [ATTENTION]
    assert marks[LAYER].fix_first == [ATTENTION]


def test_a_callers_own_fault_costs_what_it_costs_alone_and_is_named(attention):
    alone = attention(edits=NO_SCALE)[ATTENTION]
    marks = attention(UNSTARTED.format("softmax"), edits=NO_SCALE)
    assert list(marks.lost) == ["softmax", ATTENTION]
    assert (marks[ATTENTION].score, marks[ATTENTION].mistake) == (alone.score, alone.mistake)
    assert alone.mistake and "has a fault of its own" in marks[ATTENTION].message


def test_an_exact_credit_takes_nothing_from_a_caller_that_needs_a_stand_in(marker):
    rnn = marker("rnn")
    exercises = {
        name: replace(e, mistakes=[replace(m, credit=0, credit_is_least=False) for m in e.mistakes])
        for name, e in rnn.bundle.spec.exercises.items()
    }
    strict = replace(rnn.bundle, spec=replace(rnn.bundle.spec, exercises=exercises))
    detached = edited(strict.solutions, [strict.mistakes["sequence-state-detached#1"]])
    files = {file: text.encode() for file, text in detached.items()}
    files["gated_cells.py"] += f"\n{UNSTARTED.format('lstm_step')}".encode()
    with Engine(strict) as engine:
        (caller,) = (result for result in engine.grade(files) if result.name == "batched_lstm")
    assert caller.mistake == "sequence-state-detached" and caller.score > 0


def test_a_callee_in_a_missing_file_stands_in(marker):
    rnn = marker("rnn")
    marks = rnn.grade({file: text for file, text in rnn.right.items() if file != "rnn_cell.py"})
    assert {marks[name].file for name in marks.lost} == {"rnn_cell.py"}


def test_nobody_earns_tiled_attention_by_wrapping_another(marker):
    wrapper = """def tiled_attention(q, k, v, tile_size, causal=False):
    return cached_attention(q, k, v)[0] if causal else grouped_query_attention(q, k, v)"""
    marks = marker("modern_parts")(wrapper, UNSTARTED.format("grouped_query_attention"))
    assert marks.lost == {"grouped_query_attention": 0, "tiled_attention": 0}


@pytest.mark.parametrize(
    "leak",
    [
        "raise ValueError(text)",
        "raise type(text, (Exception,), {})",
        "return text",
        "return torch.tensor([list(text.encode())[:9]]), None",
    ],
)
def test_no_text_value_or_line_comes_back_from_a_run_with_stand_ins(attention, leak):
    def marks_when(text):
        spy = f"""if softmax.__code__.co_filename != __file__ and q.dim() == 2:
        import linecache; text = {text}
        {leak}
    scores = q @"""
        return attention(UNSTARTED.format("softmax"), edits={"scores = q @": spy})

    marks = marks_when("''.join(linecache.getlines(softmax.__code__.co_filename))")
    assert 0 < marks.lost[ATTENTION] < 1
    assert marks == marks_when("'nothing to see here'")


def test_an_excerpt_holds_what_the_stand_in_needs_and_no_more():
    source = """
import math
from parts import tidy as neat
LIMIT = 3
SECRET = 4
SCALE = {}
SCALE["a"] = LIMIT
def _helper(x): return neat(x) * SCALE["a"]
def _other_helper(x): return SECRET
def callee(x): return _helper(x) if x else caller(x)
def caller(x): return _other_helper(callee(x))
"""
    files = ("work.py", source), ("parts.py", "def tidy(x): ...\ndef unused(x): ...")
    found = excerpt(files, frozenset({"callee"}), frozenset({"caller"}))
    defined = [
        getattr(node, "name", "") for text in found.values() for node in ast.parse(text).body
    ]
    assert [*filter(None, defined)] == ["_helper", "callee", "tidy"]
    assert "LIMIT = 3" in found["work.py"] and "SECRET" not in found["work.py"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["rnn", "architectures", "training"])
def test_with_no_catalogue_only_the_faulty_exercise_loses(course, name):
    bundle = build_bundle(course.assignment(name))
    keys = random.Random(0).sample(list(bundle.mistakes), 16)
    answers = list(graded(bundle, (variant(bundle, key) for key in keys)))
    assert [answer.title for answer, results in answers if wrongly_charged(answer, results)] == []
    assert any(result.fix_first for _answer, results in answers for result in results)

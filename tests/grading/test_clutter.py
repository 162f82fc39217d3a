"""Lines around the answer cost nothing, and those that fail are reported."""

import time

import pytest

from autograder.grading.results import skipped_in
from autograder.reports.feedback import feedback_fragment

MIDDLE = "def split_heads("
# The code, and what is said of it.
SKIPPED = {
    "plot-setting": ("import matplotlib as mpl\nmpl.rcParams['font.size'] = 9", "library"),
    "plot": ("from matplotlib import pyplot\nfig, ax = pyplot.subplots()\nfig.show()", "library"),
    "log-file": ("import logging\nlogging.basicConfig(filename='run.log')", "allows no files"),
    "saved-weights": ("torch.save(nn.Linear(2, 2).state_dict(), 'w.pt')", "RuntimeError"),
    "self-test": ("assert softmax(torch.ones(2)).sum() == 2", "AssertionError"),
    "magic": ("%load_ext autoreload", "cannot read"),
    "shell-in-a-block": ("if True:\n    !pip install einops", "cannot read"),
    "unittest": ("import unittest\nunittest.main()", "SystemExit"),
    "torch-extra": ("from torch.utils.tensorboard import SummaryWriter", "ModuleNotFoundError"),
    "one-bad-name-in-an-import": ("del nn\nfrom torch import nnn, nn", "ImportError"),
    "prose": ("여기부터 헤드 (it's not\nfinished", "cannot read"),
    "open-string": ('"""\nnotes', "cannot read"),
    "old-attempt-in-a-string": ("'''\ndef softmax(x):\n    return x\n'''\n%time", "cannot read"),
    "half-a-second-definition": ("def softmax(x", "cannot read"),
    "bare-return": ("return", "cannot read"),
    "no-gpu": ("torch.set_default_device('cuda')\nprint(torch.ones(1))", "Error"),
}
QUIET = {
    "result-under-the-functions-name": "causal_mask = causal_mask(3)",
    "strict-settings": (
        "import warnings, numpy\nwarnings.simplefilter('error'); numpy.seterr(all='raise')\n"
        "torch.autograd.set_detect_anomaly(True); torch.set_num_threads(4)"
    ),
    "options": "import argparse\nargparse.ArgumentParser().parse_args()",
    "late-future-import": "from __future__ import annotations\ndef spare(x: Unknown): ...",
}


def told(marks):
    return "\n".join(skipped_in(marks.values()))


@pytest.mark.parametrize("place", ["middle", "end"])
@pytest.mark.parametrize("kind", [*SKIPPED, *QUIET])
def test_clutter_costs_nothing(attention, kind, place):
    code, said = SKIPPED.get(kind) or (QUIET[kind], "")
    source = attention.right["attention.py"]
    source = source + code if place == "end" else source.replace(MIDDLE, f"{code}\n{MIDDLE}")
    marks = attention.grade(attention.right | {"attention.py": source})
    assert marks.lost == {}
    assert said in told(marks) and bool(said) == bool(told(marks))


def test_an_endless_loop_is_waited_for_once(attention):
    wrong = {"return j > i": "return j + 9 > i", "powers = shifted.exp()": "powers = shifted"}
    attention(edits=wrong)
    started = time.monotonic()
    without = attention(edits=wrong)
    usual, started = time.monotonic() - started, time.monotonic()
    marks = attention(edits=wrong | {MIDDLE: f"import time; time.sleep(999)\n{MIDDLE}"})
    limit_of_an_import = 2
    assert time.monotonic() - started < 2 * usual + 1.9 * limit_of_an_import
    assert marks.lost == without.lost
    assert "time.sleep(999)  (it did not end in time)" in told(marks)


def test_trying_out_an_unfinished_function_costs_that_function_alone(attention):
    trial = "y = merge_heads(torch.ones(1, 1, 1, 1)); print(y)\nclass MultiHead"
    stub = "def merge_heads(x):\n    raise NotImplementedError"
    assert attention(stub, edits={"class MultiHead": trial}).lost == {"merge_heads": 0}


@pytest.mark.parametrize("line", ["ONE = 1 / 0", "ONE = 1 +", "ONE = max(iter(int, 1))"])
def test_only_what_needs_a_skipped_statement_loses(attention, line):
    edits = {MIDDLE: f"{line}\nTWO = ONE + 1\n{MIDDLE}", "return j > i": "return j > i + TWO - 2"}
    marks = attention(edits=edits)
    assert marks.lost == {"causal_mask": 0}
    assert line in marks["causal_mask"].message and told(marks).count("attention.py, line") == 1


@pytest.mark.parametrize(
    "guarded",
    [
        "try:\n    import einops\n    HAS = True\nexcept ImportError:\n    HAS = False",
        "HAS = False\ntry:\n    from einops import rearrange\n    HAS = True\nexcept:\n    pass",
        "import contextlib as c\nHAS = False\nwith c.suppress(Exception): import einops; HAS = 1",
        "del math\nHAS = False\ntry:\n    import tqdm, math\nexcept ImportError:\n    print('?')",
    ],
)
def test_an_import_with_a_fallback_takes_it(attention, guarded):
    use = "if HAS: return einops.rearrange(x)\n    B, T, D = x.shape"
    marks = attention(edits={MIDDLE: f"{guarded}\n{MIDDLE}", "B, T, D = x.shape": use})
    assert (marks.lost, told(marks)) == ({}, "")


@pytest.mark.parametrize(
    "first_lines",
    [
        "# 소프트맥스 과제\n",
        "\n\n\n# 똠방각하\nprint('결과')\n",
        "# coding: cp949\n합계 = 1\n",
        "# positional encoding: sines\n",
    ],
)
def test_how_a_comment_is_saved_changes_no_score(attention, first_lines):
    source = (first_lines + attention.right["attention.py"]).replace("\n", "\r\n")
    marks = attention.grade(attention.right | {"attention.py": source.encode("cp949")})
    assert (marks.lost, told(marks)) == ({}, "")


def test_a_skipped_line_is_shown_once_and_as_text(attention):
    marks = attention(edits={MIDDLE: f"<b>\x1b[2J\n{MIDDLE}"})
    page = feedback_fragment(list(marks.values()), {})
    assert page.count("&lt;b&gt;\\x1b[2J") == 1

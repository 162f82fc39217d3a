"""`python check.py submit`: its zip, its forecast and its warnings."""

import json
import zipfile
from dataclasses import replace
from datetime import datetime

import pytest

from autograder.kit.home.submit import due_line
from autograder.kit.release import Release, pack_spec
from autograder.kit.startup import SPEC_PATH
from autograder.releases.contents import build_release
from autograder.releases.folder import write_folder
from autograder.releases.guide import guided
from tests.warm import cold

DUE = "2020-03-05T23:59:00+09:00"
IN_MASK = "return j > i"


def change_spec(desk, **fields):
    old = Release(desk.folder)
    spec = replace(old.spec, **fields)
    (desk.folder / SPEC_PATH).write_bytes(pack_spec(spec, old.tests))
    return spec


def test_grade_takes_the_zip_and_gives_the_score_that_was_shown(desk, autograder, tmp_path):
    desk.solve(
        "attention.py", {IN_MASK: "return j >= i", "keys = torch.a": "breakpoint(); keys = torch.a"}
    )
    (desk.folder / "attention (1).py").write_text("an old copy")
    run = desk.check("submit", "2026-0012")
    assert run.returncode == 0
    assert "Score to expect: 38." in run.stdout
    assert "positional.py is as it was released" in run.stdout
    assert "was changed" not in run.stdout

    (tmp_path / "class").mkdir()
    (desk.folder / "2026-0012.zip").rename(tmp_path / "class" / "2026-0012.zip")
    graded = autograder("grade", "attention", tmp_path / "class", "--out", tmp_path / "results")
    assert graded.returncode == 0, graded.stderr
    result = json.loads((tmp_path / "results/students/2026-0012/result.json").read_bytes())
    assert result["score"] == 38
    shown = {name: float(row.split()[0]) for name, row in desk.points(run.stdout).items()}
    assert shown == {each["name"]: each["score"] for each in result["exercises"]}


def test_numbers_fitted_to_the_first_seed_are_found_out(desk):
    memorise = (
        "def merge_heads(x):\n"
        "    B, N, T, d = x.shape\n"
        "    key = repr(x.sum().item())\n"
        "    {}\n"
        "    return x.transpose(1, 2).reshape(B, T, N * d)\n"
    )
    path = desk.folder / "attention.py"
    path.write_text(memorise.format("print(key, file=open('seen.txt', 'a'))"))
    assert desk.pytest("--exercise=merge_heads").returncode == 0
    seen = (desk.folder / "seen.txt").read_text().split()
    path.write_text(memorise.format(f"assert key in {seen}"))
    screen = desk.check("submit").stdout
    assert "Your code does worse on fresh inputs" in screen and "Score to expect: 0." in screen


def test_endless_loops_a_changed_test_and_a_past_due_date_are_all_reported(desk, course):
    spec = change_spec(desk, seconds=1, due=DUE)
    desk.solve("attention.py", {IN_MASK: f"while True: T += 1\n    {IN_MASK}"})
    desk.solve("positional.py", {"import torch\n": "import torch, time\ntime.sleep(3600)\n"})
    tests = desk.folder / "tests" / "test_attention.py"
    tests.write_bytes(tests.read_bytes() + b"# mine\n")
    screen = desk.check("submit").stdout
    points = desk.points(screen)
    assert (points["causal_mask"], points["apply_rope"]) == ("0 / 5 timed out", "6 / 6 passed")
    assert "while True" in screen and "Score to expect: 45." in screen
    assert "time.sleep(3600)  (it did not end in time)" in screen
    assert "tests/test_attention.py was changed" in screen
    assert "It was due 2020-03-05 23:59 UTC+09:00" in screen
    assert "Due: **2020-03-05 23:59 UTC+09:00**" in guided(
        course, course.assignment("attention"), spec, {}
    )


def test_what_grading_would_refuse_is_refused_or_warned_of(desk):
    change_spec(desk, seconds=1, memory_mb=100)
    slow = "if lengths.tolist() == [1, 3]: import time; time.sleep(1.2); torch.ones(2**26)"
    desk.solve(
        "attention.py",
        {
            "import math\n": "import math, logging\nlogging.basicConfig(filename='debug.log')\n",
            "powers = shifted.exp()": "torch.save(x, 'x.pt'); powers = shifted.exp()",
            IN_MASK: f"open('README.md').read(); {IN_MASK}",
            "keys = torch.arange(": f"{slow}\n    keys = torch.arange(",
        },
    )
    desk.solve("positional.py", {"import torch\n": "import torch\nwhile True: print('=' * 999)\n"})
    screen = desk.check("submit").stdout
    points = desk.points(screen)
    assert (points["softmax"], points["causal_mask"]) == ("0 / 5 error", "0 / 5 error")
    assert points["MultiHeadAttention"].endswith("waits for softmax")
    assert "Score to expect: at least 20." in screen
    assert "may not open files" in screen and "padding_mask is slow here" in screen
    assert "(grading allows no files" in screen and "(it printed too much)" in screen
    assert not [*desk.folder.glob("*.log"), *desk.folder.glob("*.pt")]


def test_a_given_file_is_tested_as_it_was_released(own_course, tmp_path):
    own_course.edit("course.yaml", "    files:\n", "    files:\n      parts.py: {}\n")
    own_course.write("solutions/steps/parts.py", "STEPS = 1\n")
    folder = tmp_path / "release"
    write_folder(build_release(own_course.assignment), folder)
    (folder / "parts.py").write_text("STEPS = 1\nMINE = 1\n")
    answer = "import parts\ndef reverse_steps(x): return x.flip(parts.MINE)\n"
    (folder / "steps.py").write_text(answer)
    screen = cold("check.py", "submit", cwd=folder).stdout
    assert "Score to expect: 0." in screen and "parts.py was changed" in screen


def test_the_zip_is_written_even_with_no_package_installed(desk):
    desk.solve("attention.py")
    (desk.folder / "positional.py").unlink()
    run = desk.python("-S", "check.py", "submit")
    assert run.returncode == 0
    assert "pip install" in run.stdout and "positional.py is missing" in run.stdout
    with zipfile.ZipFile(desk.folder / "attention-submission.zip") as archive:
        assert archive.namelist() == ["attention.py", "release.json"]
        assert archive.read("attention.py") == (desk.folder / "attention.py").read_bytes()


@pytest.mark.parametrize(
    "source, said",
    [
        ("x = 1".encode("utf-16"), "Save it as UTF-8"),
        ("x = 1".encode("utf-16-le"), "Save it as UTF-8"),
        ("\n\n\n한글 = 1".encode("cp949"), "Save it as UTF-8"),
        (b"#" * 3_000_000, "over 2 MB"),
    ],
    ids=["utf-16", "no_bom", "cp949", "huge"],
)
def test_a_file_that_grading_would_hold_is_refused(desk, source, said):
    (desk.folder / "attention.py").write_bytes(source)
    run = desk.check("submit")
    assert run.returncode == 1 and said in run.stdout
    assert not list(desk.folder.glob("*.zip"))


def test_the_time_left_is_right_in_another_zone():
    text, _style = due_line(DUE, datetime.fromisoformat("2020-03-04T07:30:00-05:00"))
    assert text == "Due 2020-03-05 23:59 UTC+09:00: 1 d 2 h 29 min left."
